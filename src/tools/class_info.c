/* The reference of a class, of the engine's or of the project's. */
#include "base/map.h"
#include "base/suggest.h"
#include "base/utf8.h"
#include "check/class_pages.h"
#include "format/bbcode.h"
#include "format/value.h"
#include "generated/handlers.h"
#include "tools/page.h"

enum {
    LONGEST_DESCRIPTION = 16000,
};

typedef struct {
    Arena *arena;
    const GetClassInfoArgs *args;
    const char *filter;
    Page page;
    /* Literals by property: the defaults of the classes that come earlier in the chain. */
    Map defaults;
    StringList names;
    GetClassInfoResult *result;
} Listing;

static const Json *to_value(Arena *arena, const char *literal)
{
    return value_read(&(ValueReader){.arena = arena, .budget = SIZE_MAX}, span_of(literal));
}

static ClassEntry present(const Listing *listing, const ClassMember *member, bool is_script)
{
    Arena *arena = listing->arena;
    ClassEntry entry = member->entry;
    VEC_EACH (value, &entry.default_args)
        *value = to_value(arena, (*value)->string);
    const char *literal = member->section == CLASS_SECTION_PROPERTIES
                              ? map_get(&listing->defaults, entry.class_property.name)
                              : NULL;
    literal = literal ? literal : json_text(entry.default_);
    if (literal) {
        entry.default_ = to_value(arena, literal);
        if (!is_script)
            entry.signature = text_format(arena, "%s = %s", entry.signature, literal);
    }
    if (entry.deprecated)
        entry.deprecated = bbcode_to_text(arena, entry.deprecated);
    if (entry.description) {
        entry.description = bbcode_to_text(arena, entry.description);
        if (!listing->args->member)
            entry.description = bbcode_first_sentence(arena, entry.description);
    }
    return entry;
}

static bool is_wanted(const Listing *listing, const ClassMember *member)
{
    const char *name = member->entry.class_property.name;
    if (listing->args->member)
        return text_equal(name, listing->args->member);
    return member->section == listing->args->section &&
           (!listing->filter || strstr(text_lower(listing->arena, name), listing->filter));
}

static void list_level(Listing *listing, const ClassLevel *level, bool inherited)
{
    Arena *arena = listing->arena;
    GetClassInfoResult *result = listing->result;
    VEC_EACH (member, &level->page.members) {
        VEC_PUSH(arena, &listing->names, member->entry.class_property.name);
        if (!is_wanted(listing, member) || !page_reaches(&listing->page))
            continue;
        ClassEntry entry = present(listing, member, level->script);
        entry.declared_in = inherited ? level->page.name : NULL;
        if (!result->entries.count)
            result->section = member->section;
        if (page_takes(&listing->page, json_size(class_entry_encode(arena, &entry))))
            VEC_PUSH(arena, &result->entries, entry);
    }
    VEC_EACH (entry, &level->page.defaults) {
        if (!map_get(&listing->defaults, entry->key))
            map_put(arena, &listing->defaults, entry->key, entry->value);
    }
}

bool tool_get_class_info(Call *call, const GetClassInfoArgs *args, GetClassInfoResult *result)
{
    Arena *arena = call->arena;
    Godot godot;
    ClassChain chain = {0};
    if (!godot_find(call, &godot) || !class_pages_read(call, &godot, args->class_name, &chain))
        return false;
    *result = (GetClassInfoResult){.class_name = args->class_name,
                                   .parent_class = chain.count > 1 ? chain.items[1].page.name : "",
                                   .godot_version = godot.version,
                                   .script_path = chain.items[0].script,
                                   .section = args->section};
    /* Nobody should have to know which of the two has a global function. */
    if (args->member && args->class_name[0] == '@' &&
        !class_pages_read(call, &godot,
                          text_equal(args->class_name, "@GDScript") ? "@GlobalScope" : "@GDScript",
                          &chain))
        return false;

    Listing listing = {arena, args, args->filter ? text_lower(arena, args->filter) : NULL,
                       page_start(args->offset, args->limit), .result = result};
    if (!args->member && !args->filter && !args->offset) {
        result->description = utf8_abbreviate(
            arena, bbcode_to_text(arena, chain.items[0].page.description), LONGEST_DESCRIPTION);
        listing.page.bytes_left -= json_size(json_string(arena, result->description));
    }
    for (size_t i = 0; i < (args->include_inherited ? chain.count : 1); i++)
        list_level(&listing, &chain.items[i], i > 0);
    if (args->member && !listing.page.seen)
        return call_fail(call, ERR_MEMBER_NOT_FOUND, "%s has no member '%s'; %s", args->class_name,
                         args->member,
                         suggest(arena, args->member, &listing.names, "list them by section"));
    result->truncated = result->has_next_offset = listing.page.truncated;
    result->next_offset = page_next_offset(&listing.page);
    return true;
}
