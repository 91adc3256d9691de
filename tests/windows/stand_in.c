/* A Windows program to start in Godot's place. It reports to the test at STAND_IN_PORT on the
 * loopback interface, sends it its stdin, and does as it is told. See support/stand_in.py. */
#include <shellapi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    ORDER_EXIT = 'x',
    ORDER_STDOUT = '1',
    ORDER_STDERR = '2',
    ORDER_SPAWN = 's',
    ORDER_HOLD = 'h',
    ROOM = 1 << 16,
};

static SOCKET test;

static void report(const wchar_t *text)
{
    static char utf8[ROOM];
    send(test, utf8, WideCharToMultiByte(CP_UTF8, 0, text, -1, utf8, ROOM, NULL, NULL), 0);
}

static void report_variable(const wchar_t *name)
{
    const wchar_t *value = _wgetenv(name);
    report(value ? value : L"");
}

static void greet(void)
{
    wchar_t text[4096];
    report_variable(L"STAND_IN_KEY");
    report_variable(L"APPDATA");
    report_variable(L"LOCALAPPDATA");
    GetCurrentDirectoryW(ARRAYSIZE(text), text);
    report(text);
    int count;
    wchar_t **words = CommandLineToArgvW(GetCommandLineW(), &count);
    report(_itow(count, text, 10));
    for (int i = 0; i < count; i++)
        report(words[i]);
}

static DWORD WINAPI pass_on_stdin(void *unused)
{
    (void)unused;
    static char bytes[ROOM];
    for (DWORD length;
         ReadFile(GetStdHandle(STD_INPUT_HANDLE), bytes, ROOM, &length, NULL) && length;)
        send(test, bytes, (int)length, 0);
    return 0;
}

static void obey(char order, const char *content, DWORD length)
{
    wchar_t path[4096];
    if (order == ORDER_EXIT) {
        ExitProcess(strtoul(content, NULL, 10));
    } else if (order == ORDER_SPAWN) {
        GetModuleFileNameW(NULL, path, ARRAYSIZE(path));
        CreateProcessW(path, NULL, NULL, NULL, FALSE, 0, NULL, NULL,
                       &(STARTUPINFOW){.cb = sizeof(STARTUPINFOW)}, &(PROCESS_INFORMATION){0});
    } else if (order == ORDER_HOLD) {
        /* As Godot and most other programs open a file: it cannot be replaced meanwhile. */
        MultiByteToWideChar(CP_UTF8, 0, content, -1, path, ARRAYSIZE(path));
        HANDLE file = CreateFileW(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                                  OPEN_EXISTING, 0, NULL);
        report(file == INVALID_HANDLE_VALUE ? L"failed" : L"held");
    } else {
        /* As Godot's logger does: the flush waits until the server has read it. */
        HANDLE stream = GetStdHandle(order == ORDER_STDOUT ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
        WriteFile(stream, content, length, &length, NULL);
        FlushFileBuffers(stream);
    }
}

/* Wine's MSG_WAITALL can come back short. */
static bool receive(void *into, int length)
{
    for (int done = 0, part; done < length; done += part) {
        part = recv(test, (char *)into + done, length - done, 0);
        if (part <= 0)
            return false;
    }
    return true;
}

int main(void)
{
    const char *port = getenv("STAND_IN_PORT");
    WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((u_short)strtoul(port ? port : "", NULL, 10)),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    test = socket(AF_INET, SOCK_STREAM, 0);
    if (!port || connect(test, (struct sockaddr *)&address, sizeof address) != 0)
        return EXIT_FAILURE;
    setsockopt(test, IPPROTO_TCP, TCP_NODELAY, (char *)&(BOOL){TRUE}, sizeof(BOOL));
    greet();
    CreateThread(NULL, 0, pass_on_stdin, NULL, 0, NULL);

    static char content[ROOM];
    for (uint8_t head[3]; receive(head, sizeof head);) {
        int length = head[1] | head[2] << 8;
        if (!receive(content, length))
            break;
        content[length] = '\0';
        obey((char)head[0], content, (DWORD)length);
    }
    return EXIT_FAILURE;
}
