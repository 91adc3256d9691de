"""An npm registry on the loopback interface, which has only the tarballs in one folder."""

import json
import tarfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def registry_of(folder):
    """Gives its address, and the list of the tarballs that are downloaded."""
    pages, downloads = {}, []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.lstrip("/")
            if name.endswith(".tgz"):
                downloads.append(name)
            body = pages.get(name, b"{}")
            self.send_response(200 if name in pages else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        address = f"http://127.0.0.1:{server.server_port}/"
        for path in folder.glob("*.tgz"):
            with tarfile.open(path) as archive:
                package = json.load(archive.extractfile("package/package.json"))
            name, version = package["name"], package["version"]
            versions = {version: package | {"dist": {"tarball": address + path.name}}}
            listing = {"name": name, "dist-tags": {"latest": version}, "versions": versions}
            pages |= {name: json.dumps(listing).encode(), path.name: path.read_bytes()}
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield address, downloads
        finally:
            server.shutdown()
