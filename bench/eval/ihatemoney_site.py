"""Serves I Hate Money to a clerk who is signed in: ihatemoney_site.py DATABASE LANGUAGE ADDRESS_FILE."""
import datetime
import os
import sys
from pathlib import Path

from flask import request_started, session
from ihatemoney.currency_convertor import CurrencyConverter
from ihatemoney.models import Bill, Person, Project, db
from ihatemoney.run import create_app
from werkzeug.security import generate_password_hash
from werkzeug.serving import make_server

database, language, address_file = sys.argv[1], sys.argv[2], Path(sys.argv[3])


class Settings:
    SITE_NAME = "IHateMoney"
    SECRET_KEY = "eval"
    SQLALCHEMY_DATABASE_URI = "sqlite:///" + database
    SESSION_COOKIE_SECURE = False
    MAIL_SUPPRESS_SEND = True


CurrencyConverter.get_rates = lambda self: {self.no_currency: 1.0}  # it would fetch them from the internet
app = create_app(Settings)

names, bills = {
    "en": (["Alice", "Marek", "Priya"], ["Coffee beans", "Birthday cake"]),
    "zh_Hans": (["李娜", "王强", "张伟"], ["桶装水", "下午茶"]),
}[language]
with app.app_context():
    project = Project(id="office", name="Office kitty", password=generate_password_hash("kitty42", "pbkdf2:sha256:1000"),
                      contact_email="office@example.com", default_currency=CurrencyConverter.no_currency)
    people = [Person(name=name, project=project) for name in names]
    db.session.add_all([project, *people])
    db.session.commit()
    for what, payer, amount in zip(bills, people, [24, 36]):
        db.session.add(Bill(what=what, payer_id=payer.id, amount=amount, owers=people, date=datetime.date(2026, 3, 2),
                            original_currency=project.default_currency, project_default_currency=project.default_currency))
    db.session.commit()


@request_started.connect_via(app)
def sign_in(_, **__):
    session.setdefault("projects", {"office": "Office kitty"})
    session.setdefault("lang", language)


server = make_server("127.0.0.1", 0, app, threaded=True)
written = address_file.with_suffix(".new")
written.write_text(f"http://127.0.0.1:{server.server_port}/office/")
os.rename(written, address_file)
server.serve_forever()
