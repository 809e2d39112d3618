from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.models import User
from accounts.second_factor import turn_off


class Command(BaseCommand):
    help = "Let someone who has lost their authenticator app and recovery codes log in with a password alone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, username: str, **options: Any) -> None:
        if (user := User.named(username)) is None:
            raise CommandError("No one has that username.")
        turn_off(user, actor=None)
        self.stdout.write("The account has no second factor now.")
