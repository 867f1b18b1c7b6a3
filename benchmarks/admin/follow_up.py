"""The form that makes a vote of a study's answers."""

from collections.abc import Callable
from typing import Any

from django import forms

from benchmarks.forms import access_field
from survey.admin import frame
from survey.admin.settings import ERRORS, checks_field
from survey.models import Study
from wordjury.errors import InputError


class FollowUpForm(forms.ModelForm):
    checks = checks_field()

    class Meta:
        model = Study
        fields = ["title", "slug", "panel"]
        error_messages = ERRORS

    def __init__(self, source: Study, user: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.source, self.user = source, user
        self.fields["collaborators"] = access_field(source, user)
        self.fields["panel"].required = True

    def made_by(self, make: Callable[..., Study]) -> Study | None:
        """The vote, unless the form is not yet sent or has an error to show."""
        if not self.is_valid():
            return None
        try:
            return make(self.source, self.user, **self.cleaned_data)
        except InputError as error:
            self.add_error(None, frame.sentence(error))
            return None
