"""Serves Django's own admin to a clerk who is signed in: django_site.py DATABASE LANGUAGE ADDRESS_FILE."""
import os
import socketserver
import sys
from wsgiref.simple_server import WSGIServer, make_server

import django
from django.conf import settings
from django.contrib.auth.hashers import BasePasswordHasher

database, language, address_file = sys.argv[1:]


class ReadableHasher(BasePasswordHasher):
    """Lets the judge read which password was set."""

    algorithm = "plain"

    def encode(self, password, salt):
        return "plain$" + password

    def safe_summary(self, encoded):
        return {"algorithm": self.algorithm}


settings.configure(
    SECRET_KEY="eval", ALLOWED_HOSTS=["127.0.0.1"], ROOT_URLCONF=__name__, STATIC_URL="/static/", SITE_ID=1,
    LANGUAGE_CODE=language, PASSWORD_HASHERS=[__name__ + ".ReadableHasher"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database,
                           "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"}}},
    INSTALLED_APPS=["django.contrib." + app for app in
                    "admin auth contenttypes sessions messages staticfiles sites redirects flatpages".split()],
    AUTHENTICATION_BACKENDS=["django.contrib.auth.backends.RemoteUserBackend"],
    MIDDLEWARE=["django.contrib.sessions.middleware.SessionMiddleware",
                "django.contrib.auth.middleware.AuthenticationMiddleware",
                "django.contrib.auth.middleware.RemoteUserMiddleware",
                "django.contrib.messages.middleware.MessageMiddleware"],
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True, "OPTIONS": {
        "context_processors": ["django.template.context_processors.request",
                               "django.contrib.auth.context_processors.auth",
                               "django.contrib.messages.context_processors.messages"]}}],
)
django.setup()

# These can be imported only once Django is set up.
from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.contrib.redirects.models import Redirect
from django.contrib.sites.models import Site
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.urls import path

urlpatterns = [path("admin/", admin.site.urls)]

call_command("migrate", verbosity=0)
User.objects.create(username="clerk", password="plain$clerk", is_staff=True, is_superuser=True)
for name, first, last, email in [("mgarcia", "Maria", "Garcia", "maria.garcia@example.com"),
                                 ("tbecker", "Tom", "Becker", "tom.b@example.net"),
                                 ("wangfang", "", "", ""),
                                 ("liuyang", "洋", "刘", "liuyang@example.com")]:
    User.objects.create(username=name, password="plain$" + name, first_name=first, last_name=last, email=email)
for name in ["Sales", "Support"]:
    Group.objects.create(name=name)
shop = Site.objects.create(domain="shop.example.com", name="Shop")
Redirect.objects.create(site=shop, old_path="/sale/", new_path="/offers/winter-26/")
pages = StaticFilesHandler(WSGIHandler())


def signed_in(environ, start_response):
    return pages({**environ, "REMOTE_USER": "clerk"}, start_response)


class Server(socketserver.ThreadingMixIn, WSGIServer):
    request_queue_size = 64


server = make_server("127.0.0.1", 0, signed_in, Server)
with open(address_file + ".new", "w") as file:
    file.write(f"http://127.0.0.1:{server.server_port}/admin/")
os.rename(address_file + ".new", address_file)
server.serve_forever()
