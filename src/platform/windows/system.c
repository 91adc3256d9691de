#include "platform/system.h"

#include <fcntl.h>
#include <inttypes.h>
#include <io.h>
#include <shlobj.h>
#include <stdlib.h>

#include "base/environment.h"
#include "base/files.h"
#include "base/path.h"

enum {
    REPLACE_ATTEMPTS = 50,
    REPLACE_PAUSE_MS = 20,
};

const char system_list_separator = ';';
const char system_program_suffix[] = ".exe";

const char *const system_godot_folders[] = {
    "C:/Program Files/Godot",
    "C:/Program Files (x86)/Godot",
    "C:/Program Files/Godot_4",
    "C:/Program Files (x86)/Godot_4",
    "$USERPROFILE/Godot",
    "$USERPROFILE/scoop/apps/godot/current",
    "$USERPROFILE/scoop/apps/godot-mono/current",
    "$LOCALAPPDATA/Microsoft/WinGet/Packages",
    "C:/Program Files (x86)/Steam/steamapps/common/Godot Engine",
    "$USERPROFILE/Desktop",
    "$USERPROFILE/Downloads",
    NULL,
};

static const wchar_t *widen(Arena *arena, const char *text)
{
    int length = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = ARENA_ARRAY(arena, wchar_t, (size_t)length + 1);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    return wide;
}

void system_prepare_streams(void)
{
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    uv_disable_stdio_inheritance();
}

const char *system_normalise_path(Arena *arena, const char *path)
{
    return text_replace(arena, path, "\\", "/");
}

const char *system_path_inside(const char *folder, const char *path)
{
    size_t length = strlen(folder);
    if (strlen(path) < length)
        return NULL;
    CLEANUP(arena_free) Arena scratch = {0};
    const wchar_t *start = widen(&scratch, span_copy(&scratch, (Span){path, length}));
    bool same = CompareStringOrdinal(start, -1, widen(&scratch, folder), -1, TRUE) == CSTR_EQUAL;
    return same ? path_after(path, length) : NULL;
}

static bool is_device(Span name)
{
    CLEANUP(arena_free) Arena scratch = {0};
    const char *stem = span_copy(&scratch, span_trim(span_take_until(&name, '.')));
    stem = text_lower(&scratch, stem);
    if (text_starts_with(stem, "com") || text_starts_with(stem, "lpt"))
        return is_digit(stem[3]) && stem[3] != '0' && !stem[4];
    return text_equal(stem, "con") || text_equal(stem, "prn") || text_equal(stem, "aux") ||
           text_equal(stem, "nul");
}

/* Windows would take these for another file, a hidden stream of one, or a device. */
const char *system_name_problem(const char *path)
{
    path += path[0] && path[1] == ':' ? strlen("C:") : 0;
    if (strpbrk(path, "<>:\"|?*"))
        return "Windows allows none of <>:\"|?* in a name";
    for (Span rest = span_of(path); rest.length;) {
        Span name = span_take_until(&rest, '/');
        if (name.length && strchr(". ", name.data[name.length - 1]))
            return "on Windows a name cannot end in a dot or a space";
        if (is_device(name))
            return "Windows keeps the names CON, PRN, AUX, NUL, COM1-9 and LPT1-9 for devices";
    }
    return NULL;
}

/* The engine itself writes to pipes just as well. The wrapper hides its process id, passes its
 * path on unquoted, and stays until everything that the game started has ended. */
const char *system_unwrap_program(Arena *arena, const char *path)
{
    static const char ending[] = "console.exe";
    if (!text_ends_with(text_lower(arena, path), ending))
        return path;
    Span stem = {path, strlen(path) - strlen(ending)};
    stem.length -= stem.length && strchr("._ ", path[stem.length - 1]);
    const char *engine = text_format(arena, "%.*s.exe", SPAN_FORMAT(stem));
    return file_exists(engine) ? engine : path;
}

bool system_is_program(const char *path)
{
    return path_has_extension(path, "exe") && file_exists(path);
}

bool system_is_foreign_program(const char *path)
{
    (void)path;
    return false;
}

int system_publish_file(const char *from, const char *to, bool replace)
{
    CLEANUP(arena_free) Arena scratch = {0};
    DWORD flags = replace ? MOVEFILE_REPLACE_EXISTING : 0;
    /* Virus scanners and indexers hold a file open for a moment after each change. */
    for (int attempt = 0; attempt < REPLACE_ATTEMPTS; attempt++) {
        if (MoveFileExW(widen(&scratch, from), widen(&scratch, to), flags))
            return 0;
        DWORD error = GetLastError();
        if (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION)
            return uv_translate_sys_error((int)error);
        Sleep(REPLACE_PAUSE_MS);
    }
    return UV_EBUSY;
}

static void supply_folder(Arena *arena, const char *variable, int folder)
{
    wchar_t path[MAX_PATH];
    if (!environment_get(arena, variable) && SHGetFolderPathW(NULL, folder, NULL, 0, path) == S_OK)
        SetEnvironmentVariableW(widen(arena, variable), path);
}

bool system_claim_folder(const char *path)
{
    return file_link_status(path).kind == FILE_FOLDER;
}

static double seconds_of(FILETIME time)
{
    return (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / 1e7;
}

double system_process_age(int pid)
{
    HANDLE process =
        OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | SYNCHRONIZE, FALSE, (DWORD)pid);
    if (!process)
        return -1;
    FILETIME created, ended, kernel, user, now;
    bool runs = WaitForSingleObject(process, 0) == WAIT_TIMEOUT &&
                GetProcessTimes(process, &created, &ended, &kernel, &user);
    CloseHandle(process);
    GetSystemTimeAsFileTime(&now);
    return runs ? seconds_of(now) - seconds_of(created) : -1;
}

/* Some clients drop these. Without APPDATA, Godot keeps saves and settings in the project. */
void system_prepare_process(void)
{
    CLEANUP(arena_free) Arena scratch = {0};
    supply_folder(&scratch, "SYSTEMROOT", CSIDL_WINDOWS);
    supply_folder(&scratch, "USERPROFILE", CSIDL_PROFILE);
    supply_folder(&scratch, "APPDATA", CSIDL_APPDATA);
    supply_folder(&scratch, "LOCALAPPDATA", CSIDL_LOCAL_APPDATA);
    /* Our errors name TMPDIR on every system. Git Bash sets it to a path that only it knows. */
    const char *temporary = environment_get(&scratch, "TMPDIR");
    if (temporary && file_status(temporary).kind == FILE_FOLDER)
        uv_os_setenv("TMP", temporary);
}

const char *const system_display_variables[] = {NULL};

const char *system_display_problem(void)
{
    return NULL;
}

const char system_data_variable[] = "APPDATA";
const char system_data_subfolder[] = "";

const char *system_godot_data_folder(Arena *arena)
{
    const char *folder = environment_expand(arena, "$APPDATA/Godot");
    return folder ? system_normalise_path(arena, folder) : NULL;
}

const char system_cache_variable[] = "LOCALAPPDATA";

const char *system_cache_folder(Arena *arena)
{
    const char *folder = environment_get(arena, "LOCALAPPDATA");
    return folder ? system_normalise_path(arena, folder) : NULL;
}

struct FolderLock {
    HANDLE mutex;
};

FolderLock *folder_lock_try(const char *folder)
{
    CLEANUP(arena_free) Arena scratch = {0};
    uint64_t key = span_fingerprint(span_of(text_lower(&scratch, folder)));
    const char *name = text_format(&scratch, "Local\\godot-mcp-%016" PRIx64, key);
    HANDLE mutex = CreateMutexW(NULL, FALSE, widen(&scratch, name));
    if (mutex && WaitForSingleObject(mutex, 0) == WAIT_TIMEOUT) {
        CloseHandle(mutex);
        return NULL;
    }
    FolderLock *lock = heap_alloc(sizeof *lock);
    lock->mutex = mutex;
    return lock;
}

void folder_lock_release(FolderLock *lock)
{
    ReleaseMutex(lock->mutex);
    CloseHandle(lock->mutex);
    free(lock);
}
