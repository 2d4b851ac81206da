import typer

from pipeline.errors import InputError
from weldweb.accounts.users import update_user, user_named


def run(username: str) -> None:
    user = user_named(username)
    if user is None:
        raise InputError(f"There is no account called {username!r}.")
    password = typer.prompt("New password", hide_input=True, confirmation_prompt=True, err=True)
    update_user(user, password=password)
    print(f"The password of {user.username} is changed.")
