"""Reading and resolving annotations. The stored sample must open whole in every release."""

import hashlib
import json
import os
import shutil
import time

import pytest
from support.editor import STORE, images, size
from support.paths import ROOT
from support.project import png

SAMPLE = ROOT / "tests/samples/annotations_v1"
FIRST = "0f3c9a7be1d24c56a8b0e7f61d2c4b90"
SECOND = "c41d8e02b7a9436f95e0a1b2c3d4e5f6"
NO_STATUS = hashlib.sha256(b"").hexdigest()
FIRST_STATUS = hashlib.sha256(b'{"1":"resolved"}').hexdigest()
PIN = {"kind": "pin", "region": {"x": 0, "y": 0, "width": 0, "height": 0}, "comment": "Here"}


@pytest.fixture
def store(project):
    shutil.copytree(SAMPLE, project.root / STORE)
    return project


def ids(project, **arguments):
    return [a["annotationId"] for a in project.call("list_annotations", **arguments)["annotations"]]


def change_record(project, capture, **fields):
    path = f"{STORE}/{capture}/record.json"
    project.write(path, json.dumps(json.loads(project.read(path)) | fields).encode())


def add_capture(project, number, marks):
    capture = f"{number:032x}"
    shutil.copytree(SAMPLE / SECOND, project.root / STORE / capture)
    change_record(project, capture, captureId=capture, annotations=marks)


def resolving(annotation=f"{SECOND}-00", revision=NO_STATUS, status="resolved"):
    return {"annotationId": annotation, "expectedRevision": revision, "status": status}


def test_the_stored_sample_opens_whole_and_is_not_changed(store):
    before = store.files()
    listed = store.call("list_annotations", status="all")
    head = {
        "captureId": FIRST,
        "source": "editor_2d",
        "scenePath": "res://main.tscn",
        "createdAt": "2026-03-14T09:26:53Z",
        "revision": FIRST_STATUS,
    }
    box, pin, last = listed["annotations"]
    assert box == head | {
        "annotationId": f"{FIRST}-00",
        "kind": "rectangle",
        "region": {"x": 0.25, "y": 0.5, "width": 0.7500004, "height": 0.125},
        "comment": 'Make this "wider",\nand blå 🙂',
        "nodePath": "Ground",
        "nodeProvenance": "user-selected",
        "status": "open",
    }
    assert pin == head | {
        "annotationId": f"{FIRST}-01",
        "kind": "pin",
        "region": {"x": 0.5, "y": 1, "width": 0, "height": 0},
        "comment": "A coin here",
        "status": "resolved",
    }
    assert (last["source"], last["scenePath"], last["revision"]) == ("runtime", "", NO_STATUS)
    assert "nodeProvenance" not in last
    assert (listed["nextCursor"], listed["errors"]) == (None, [])
    assert ids(store) == [f"{FIRST}-00", f"{SECOND}-00"]
    assert ids(store, status="resolved") == [f"{FIRST}-01"]

    got = store.call("get_annotation", annotationId=f"{FIRST}-0")
    assert got.items() >= (box | {"schemaVersion": 1, "width": 64, "height": 36}).items()
    assert store.files() == before
    for name, image in zip(("original", "marked"), images(store.server), strict=True):
        store.write(f".seen/{name}.png", image)
    assert store.judge("""
        return ["original", "marked"].map(func(name):
            var image = Image.load_from_file(ProjectSettings.globalize_path("res://.seen/%s.png" % name))
            return [image.get_width(), image.get_pixel(9, 9).to_html(false)])
    """) == [[64, "204080"], [64, "ff0000"]]


def test_a_project_with_no_store_has_no_annotations_and_gets_no_store(project):
    assert project.call("list_annotations") == {"annotations": [], "nextCursor": None, "errors": []}
    status = project.call("get_annotation_status")
    assert (status["installed"], status["version"], status["presences"]) == (False, None, [])
    error = project.refuse("resolve_annotation", **resolving())
    assert error.startswith("ANNOTATION_NOT_FOUND")
    assert not (project.root / ".godot-mcp").exists()


def test_files_that_a_text_editor_has_saved_read_the_same(store):
    before = store.call("list_annotations")
    path = f"{STORE}/{SECOND}/record.json"
    store.write(path, ("\ufeff" + store.read(path).replace("\n", "\r\n")).encode())
    assert store.call("list_annotations") == before


@pytest.mark.parametrize("comment", ["Short", "é" * 4096], ids=["short", "longest"])
def test_pages_give_every_annotation_once(project, comment):
    for number in range(3):
        add_capture(project, number, [PIN | {"comment": comment}] * 12)
    seen, cursor = [], None
    for _ in range(36):
        page = project.call("list_annotations", limit=9, cursor=cursor)
        assert len(project.server.last["content"][0]["text"].encode()) < 40_000
        assert {entry["comment"] for entry in page["annotations"]} == {comment}
        seen += [entry["annotationId"] for entry in page["annotations"]]
        if not (cursor := page["nextCursor"]):
            break
    assert seen == [f"{number:032x}-{mark:02}" for number in range(3) for mark in range(12)]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"schemaVersion": 2}, "schemaVersion"),
        ({"captureId": SECOND}, "folder's name"),
        ({"source": "elsewhere"}, "source"),
        ({"annotations": []}, "1 to 100"),
        ({"annotations": [PIN] * 101}, "1 to 100"),
        ({"annotations": [PIN | {"comment": " \n"}]}, "blank"),
        ({"annotations": [PIN | {"region": PIN["region"] | {"x": 0.6, "width": 0.6}}]}, "leaves"),
    ],
)
def test_a_bad_record_is_named_and_hides_no_other(store, fields, cause):
    change_record(store, FIRST, **fields)
    listed = store.call("list_annotations")
    assert [entry["captureId"] for entry in listed["annotations"]] == [SECOND]
    [error] = listed["errors"]
    assert error["captureId"] == FIRST and cause in error["error"]
    assert cause in store.refuse("get_annotation", annotationId=f"{FIRST}-00")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("record.json", b'{"schemaVersion":'),
        ("status.json", b'{"0":"done"}'),
        ("marked.png", png(65, 36)),
        ("marked.png", png(64, 36)[:50]),
        ("original.png", b""),
    ],
    ids=["cut record", "unknown status", "other size", "cut image", "empty image"],
)
def test_a_damaged_file_is_named(store, name, content):
    store.write(f"{STORE}/{FIRST}/{name}", content)
    error = store.refuse("get_annotation", annotationId=f"{FIRST}-00")
    assert error.startswith("PARSE_ERROR") and name in error


def test_a_capture_that_is_being_written_is_not_listed(store):
    (store.root / STORE / FIRST).rename(store.root / STORE / f"{FIRST}.tmp")
    listed = store.call("list_annotations")
    assert (len(listed["annotations"]), listed["errors"]) == (1, [])


@pytest.mark.parametrize(
    "path", [".godot-mcp", STORE, f"{STORE}/{FIRST}", f"{STORE}/{FIRST}/status.json"]
)
def test_links_in_the_store_are_refused(store, tmp_path, path):
    (store.root / path).rename(tmp_path / "outside")
    (store.root / path).symlink_to(tmp_path / "outside")
    assert store.refuse("get_annotation", annotationId=f"{FIRST}-00").startswith("INVALID_PATH")
    change = resolving(f"{FIRST}-00", FIRST_STATUS)
    assert store.refuse("resolve_annotation", **change).startswith("INVALID_PATH")


def test_large_noisy_images_are_scaled_alike_to_fit(store):
    store.judge(f"""
        var noise = Crypto.new().generate_random_bytes(1920 * 1080 * 3)
        var image = Image.create_from_data(1920, 1080, false, Image.FORMAT_RGB8, noise)
        return image.save_png("res://{STORE}/{FIRST}/marked.png")
    """)
    store.write(f"{STORE}/{FIRST}/original.png", png(1920, 1080))
    change_record(store, FIRST, width=1920, height=1080)
    got = store.call("get_annotation", annotationId=f"{FIRST}-00")
    original, marked = images(store.server)
    assert size(original) == size(marked) and size(marked)[0] == round(1920 * got["scale"])
    assert len(json.dumps(store.server.last)) < 1_000_000


def test_an_annotation_is_resolved_and_opened_again(store):
    record = store.read(f"{STORE}/{FIRST}/record.json")
    change = resolving(f"{FIRST}-00", FIRST_STATUS)
    before = store.files()
    assert store.call("resolve_annotation", dryRun=True, **change)["revision"] == FIRST_STATUS
    assert store.files() == before

    revision = store.call("resolve_annotation", **change)["revision"]
    saved = store.read(f"{STORE}/{FIRST}/status.json")
    assert json.loads(saved) == {"0": "resolved", "1": "resolved"}
    assert revision == hashlib.sha256(saved.encode()).hexdigest()
    assert ids(store) == [f"{SECOND}-00"]
    stale = store.refuse("resolve_annotation", **resolving(f"{FIRST}-01", FIRST_STATUS, "open"))
    assert stale.startswith("HASH_MISMATCH") and revision in stale
    assert not store.call("resolve_annotation", **resolving(f"{FIRST}-01", revision))["changed"]
    store.call("resolve_annotation", **resolving(f"{FIRST}-01", revision, "open"))
    assert ids(store) == [f"{FIRST}-01", f"{SECOND}-00"]
    assert store.read(f"{STORE}/{FIRST}/record.json") == record
    assert store.files().keys() == before.keys()
    assert "NOT_FOUND" in store.refuse("resolve_annotation", **resolving(f"{SECOND}-01"))


@pytest.mark.parametrize("age", [3600, -3600], ids=["old", "from a clock that is ahead"])
def test_a_lock_left_by_a_crash_clears_itself(store, age):
    lock = store.root / STORE / SECOND / "status.json.lock"
    lock.mkdir()
    os.utime(lock, (time.time() - age,) * 2)
    assert store.call("resolve_annotation", **resolving())["status"] == "resolved"
    assert ids(store) == [f"{FIRST}-00"] and not lock.exists()


def test_a_held_lock_is_waited_for_and_its_holders_change_is_kept(store):
    lock = store.root / STORE / SECOND / "status.json.lock"
    lock.mkdir()
    started = store.start("resolve_annotation", **resolving())
    time.sleep(0.3)
    assert not lock.with_suffix("").exists()
    lock.with_suffix("").write_text('{"0":"open"}')
    lock.rmdir()
    with pytest.raises(Exception, match="HASH_MISMATCH"):
        store.server.finish(started)
    assert lock.with_suffix("").read_text() == '{"0":"open"}'


def test_only_fresh_presences_are_reported(project):
    def announce(name, pid, age):
        record = {"schemaVersion": 1, "version": "1.0.2", "kind": "runtime", "pid": pid}
        record |= {"updatedAt": time.time() - age, "sources": ["runtime"]}
        project.write(f"{STORE}/{name}.json", json.dumps(record))

    announce("runtime-1", 1, 2)
    announce("runtime-2", 2, 16)
    announce("runtime-3", 3, -60)
    announce("editor-4", 4, 0)
    project.write(f"{STORE}/runtime-5.json", "{")
    assert [p["pid"] for p in project.call("get_annotation_status")["presences"]] == [1]


def test_a_read_only_server_reads_and_does_not_resolve(store, start_server):
    reader = store.using(start_server(GODOT_READ_ONLY="true"))
    assert reader.call("get_annotation", annotationId=ids(reader)[0])["nodePath"] == "Ground"
    assert reader.refuse("resolve_annotation", **resolving()).startswith("READ_ONLY")
