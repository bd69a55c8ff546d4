"""Serves Trac to a clerk who is signed in: trac_site.py FOLDER LANGUAGE ADDRESS_FILE."""
import os
import socketserver
import sys
from pathlib import Path
from wsgiref.simple_server import WSGIServer, make_server

from trac.env import Environment
from trac.perm import PermissionSystem
from trac.ticket.model import Ticket
from trac.web.main import dispatch_request

folder, language, address_file = sys.argv[1], sys.argv[2], Path(sys.argv[3])

env = Environment(folder, create=True, options=[
    ("project", "name", "Office Trac"), ("trac", "database", "sqlite:db/trac.db?synchronous=off"),
    ("trac", "default_language", language), ("header_logo", "src", ""),
])
PermissionSystem(env).grant_permission("clerk", "TRAC_ADMIN")
for summary in ["Meeting room projector flickers", "Price list has last year's rates", "仓库扫码枪无法充电"]:
    ticket = Ticket(env)
    ticket.populate({"summary": summary, "reporter": "mgarcia", "status": "new", "component": "component1", "owner": "somebody"})
    ticket.insert()


def signed_in(environ, start_response):
    return dispatch_request({**environ, "REMOTE_USER": "clerk", "trac.env_path": folder}, start_response)


class Server(socketserver.ThreadingMixIn, WSGIServer):
    request_queue_size = 64


server = make_server("127.0.0.1", 0, signed_in, Server)
written = address_file.with_suffix(".new")
written.write_text(f"http://127.0.0.1:{server.server_port}/")
os.rename(written, address_file)
server.serve_forever()
