"""The page that takes a published standard, or judgments gathered elsewhere."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from benchmarks import background
from benchmarks.admin.showing import page
from benchmarks.forms import ImportForm
from survey.admin.frame import posted
from wordjury.errors import InputError

# A smaller file is imported at once, so that any problem with it shows on the form.
QUEUED_FROM_BYTES = 2**18


def import_page(request: HttpRequest) -> HttpResponse:
    form = ImportForm(user=request.user, **posted(request))
    if form.is_valid() and form.source and form.shown and "save" in request.POST:
        name, data = form.source.name, form.source.data
        small = len(data) < QUEUED_FROM_BYTES
        action = background.import_file if small else background.start_import
        try:
            made = action(name, data, request.user, **form.options())
        except InputError as error:
            form.show(error)
        else:
            form.release()
            return redirect(made)
    return page(request, "import", title="Import a standard", form=form)
