/* The string checks that schemas name with x-check. Each gives NULL, or what it expected.
 * The contract tests hold each to the `pattern` that stands beside its name. */
#pragma once

const char *check_identifier(const char *text);
const char *check_node_name(const char *text);
const char *check_node_path(const char *text);
const char *check_group(const char *text);
const char *check_glob(const char *text);
const char *check_sha256(const char *text);
const char *check_annotation_id(const char *text);
const char *check_action(const char *text);
const char *check_setting(const char *text);
