import io

import pytest
import xlsxwriter

import rocktui


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes, and gives the path."""

    def save(content, name="study"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(saved):
    return lambda content, **options: rocktui.read(saved(content), **options)


@pytest.fixture
def refused(read):
    """Checks that reading fails with these words in the message, and gives the error."""

    def check(content, *words, **options):
        with pytest.raises(rocktui.InputError) as caught:
            read(content, **options)
        assert [word for word in words if word not in str(caught.value)] == [], str(caught.value)
        assert caught.value.remedy and "study" in caught.value.place
        return caught.value

    return check


@pytest.fixture(scope="session")
def workbook():
    """The bytes of a workbook, from each sheet's rows. `edit` may change the last sheet."""

    def build(edit=None, **sheets):
        data = io.BytesIO()
        with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
            if edit:
                edit(sheet)
        return data.getvalue()

    return build
