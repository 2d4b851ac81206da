import typer

from pipeline.errors import InputError
from weldweb.accounts.users import update_user, user_named
from weldweb.audit.log import COMMAND
from weldweb.audit.models import Topic
from weldweb.audit.subjects import name_of


def run(username: str) -> None:
    user = user_named(username)
    if user is None:
        raise InputError(f"There is no account called {username!r}.")
    password = typer.prompt("New password", hide_input=True, confirmation_prompt=True, err=True)
    update_user(user, password=password)
    COMMAND.record(Topic.ACCOUNTS, "Reset a password", name_of(user))
    print(f"The password of {user.username} is changed, and the account's tokens are revoked.")
