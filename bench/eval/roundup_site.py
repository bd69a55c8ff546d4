"""Serves Roundup's classic tracker to a clerk who is signed in: roundup_site.py FOLDER LANGUAGE ADDRESS_FILE."""
import os
import shutil
import socketserver
import sys
from pathlib import Path
from wsgiref.simple_server import WSGIServer, make_server

import roundup
from roundup import configuration, instance, password
from roundup.cgi.wsgi_handler import RequestDispatcher

folder, language, address_file = Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3])


def signed_in(environ, start_response):
    return pages({**environ, "REMOTE_USER": "clerk"}, start_response)


class Server(socketserver.ThreadingMixIn, WSGIServer):
    request_queue_size = 64


server = make_server("127.0.0.1", 0, signed_in, Server)
address = f"http://127.0.0.1:{server.server_port}/"

share = Path(roundup.__file__).parent.parent / "share"
shutil.copytree(share / "roundup/templates/classic", folder)
(folder / "locale").mkdir(exist_ok=True)
shutil.copy(share / "locale/zh_CN/LC_MESSAGES/roundup.mo", folder / "locale/zh_CN.mo")
config = configuration.CoreConfig(settings={
    "RDBMS_BACKEND": "sqlite", "TRACKER_WEB": address, "TRACKER_LANGUAGE": language, "WEB_USE_BROWSER_LANGUAGE": "no",
    "MAIL_DOMAIN": "example.com", "MAIL_HOST": "127.0.0.1", "MAIL_DEBUG": str(folder / "mail.txt"),  # no mail is sent
    "PASSWORD_PBKDF2_DEFAULT_ROUNDS": "1000",
})
config.save(str(folder / "config.ini"))
tracker = instance.open(str(folder))
tracker.init(password.Password("admin", config=config))

db = tracker.open("admin")
db.user.create(username="clerk", roles="Admin")
db.user.create(username="pnovak", realname="Petra Novak", address="petra.novak@example.com", phone="2210", roles="User")
db.user.create(username="dokafor", realname="Daniel Okafor", address="daniel.okafor@example.com", phone="2245", roles="User")
for title in ["Scanner feeds two sheets at once", "Door badge reader is offline", "Invoice template shows the old logo"]:
    db.issue.create(title=title, priority="bug")
db.commit()
db.close()

pages = RequestDispatcher(str(folder))
written = address_file.with_suffix(".new")
written.write_text(address)
os.rename(written, address_file)
server.serve_forever()
