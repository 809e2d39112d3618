"""Links in the wrong hands, or at the wrong time. tests/accounts has each kind's own use and expiry."""

import pytest
from allauth.account.utils import user_pk_to_url_str
from django.test import Client

from accounts.actions import erase_account
from accounts.guardians import issue_guardian_link
from accounts.invitations import invite
from accounts.models import User
from accounts.passwords import issue_reset_link, set_password
from accounts.profile import update_as_staff, update_profile
from tests.accounts.helpers import (
    NEW_PASSWORD,
    PASSWORD,
    api_log_in,
    api_sign_up,
    is_logged_in,
    key_in,
    let_pass,
    make_user,
)

pytestmark = pytest.mark.django_db


def open_reset(link):
    """A browser that has opened the link, and a way to send its form."""
    browser = Client()
    form = browser.get(link, follow=True).request["PATH_INFO"]
    return browser, lambda password=NEW_PASSWORD: browser.post(form, {"password1": password, "password2": password})


def has_password(user, password):
    return User.objects.get(pk=user.pk).check_password(password)


def test_a_reset_link_that_two_browsers_have_open_works_for_the_first_alone():
    link = issue_reset_link(mei := make_user(), actor=mei)
    (_, first), (late_browser, second) = open_reset(link), open_reset(link)

    first()
    second("the-second-comer")

    assert has_password(mei, NEW_PASSWORD) and not is_logged_in(late_browser)


@pytest.mark.parametrize(
    "event",
    [
        lambda user: api_log_in(),
        lambda user: set_password(user, PASSWORD),
        lambda user: update_profile(user, email="new@example.com"),
    ],
    ids=["a login", "a password set", "a new address"],
)
def test_a_reset_link_dies_once_its_user_has_got_in(event):
    _, reset = open_reset(issue_reset_link(mei := make_user(), actor=mei))

    event(mei)
    reset()

    assert has_password(mei, PASSWORD)


def test_a_reset_link_opens_no_other_account():
    mei, other = make_user(), make_user("other")
    mine, theirs = (f"/reset/{user_pk_to_url_str(user)}-" for user in (mei, other))
    browser, reset = open_reset(issue_reset_link(mei, actor=mei).replace(mine, theirs))

    reset()

    assert has_password(mei, PASSWORD) and has_password(other, PASSWORD) and not is_logged_in(browser)


def test_a_reset_link_does_not_lift_a_suspension():
    browser, reset = open_reset(issue_reset_link(mei := make_user(), actor=mei))
    update_as_staff(mei, actor=mei, is_active=False)

    reset()

    assert not is_logged_in(browser) and api_log_in(password=NEW_PASSWORD).status_code in (401, 403)


def test_an_expired_guardian_link_takes_no_answer(monkeypatch):
    link = issue_guardian_link(teen := make_user(age=15), actor=teen)
    let_pass(monkeypatch, days=15)

    assert Client().post(link, {"agree": "yes"}).status_code == 404
    assert not User.objects.get().guardian_agreed


def test_a_used_invitation_stays_used_after_its_account_is_erased(settings):
    settings.SIGNUP = "invite"
    key = key_in(invite(actor=make_user()))
    assert api_sign_up(invitation=key).status_code == 201

    erase_account(newcomer := User.objects.get(username="newcomer"), actor=newcomer)

    assert api_sign_up(invitation=key).json()["code"] == "invitation_invalid"
