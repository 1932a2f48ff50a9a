"""HTML, XML and mail."""

from email.message import EmailMessage

import pytest

PAGE = """<!DOCTYPE html><html><head><title>Caf&eacute; jobs</title><style>p {color: red}</style>
<script>if (a < b) { write("<p>no</p>") }</script></head>
<body><!-- hidden --><h1>Cook</h1><p>Pay: <b>&pound;9</b>.50
   an hour<br>R&D<ul><li>Soup<li>Bread</ul><table><tr><td>a<td>b<tr><td>c</table><pre>x\n  y</pre>"""


def test_html_is_what_a_reader_sees(write, read):
    found = read(write("a.html", PAGE))
    assert found.texts == ["Café jobs\n\nCook\n\nPay: £9.50 an hour\nR&D\n\nSoup\nBread\n\na\tb\nc\n\nx\n  y"]
    zones = [zone for zone in found.zones[0] if zone[0] in ("title", "b", "li", "td")]
    assert zones == [
        ("title", "Café jobs"),
        ("b", "£9"),
        ("li", "Soup"),
        ("li", "Bread"),
        *(("td", c) for c in "abc"),
    ]


@pytest.mark.parametrize(
    ("declared", "actual", "text"),
    [
        ("koi8-r", "koi8-r", "Привет"),
        ("iso-8859-1", "cp1252", "“é”"),
        ("iso-8859-1", "utf-8", "é"),
        ("utf-8", "utf-16", "é"),
    ],
)
def test_declared_encodings(declared, actual, text, write, read):
    write("a.html", f'<meta charset="{declared}"><p>{text}'.encode(actual))
    write("a.xml", f'<?xml version="1.0" encoding="{declared}"?><a>{text}</a>'.encode(actual))
    assert read("a.html", "a.xml").texts == [text, text]


def test_xml_fields_get_lines_and_running_text_does_not(write, read):
    xml = '<o:order xmlns:o="o"><id>7</id><note><b>A</b> <i>&amp;</i> <![CDATA[<B>]]><!----></note></o:order>'
    found = read(write("a.xml", xml))
    assert found.texts == ["7\nA & <B>"]
    assert found.zones[0][:3] == [("order", "7\nA & <B>"), ("id", "7"), ("note", "A & <B>")]


def test_xml_reads_no_other_file_and_expands_no_bomb(write, read, tmp_path):
    write("secret.txt", "secret")
    write("a.xml", f'<!DOCTYPE a [<!ENTITY x SYSTEM "{(tmp_path / "secret.txt").as_uri()}">]><a>&x;</a>')
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    write("b.xml", f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e10;</a>')
    found = read("a.xml", "b.xml", write("c.xml", "<a>\nR&D</a>"))
    assert not found.documents
    assert [error.split(":")[0] for error in found.errors] == ["a.xml", "b.xml", "c.xml"]
    assert found.errors[2].startswith("c.xml:2: cannot read this XML")


@pytest.mark.parametrize("name", ["a.html", "a.xml"])
def test_nesting_has_a_limit(name, write, read):
    assert read(write(name, "<div>" * 900 + "a" + "</div>" * 900)).texts == ["a"]
    assert (
        "deeper than the limit of 1,000"
        in read(write(name, "<div>" * 5000 + "a" + "</div>" * 5000)).errors[0]
    )


def message():
    mail = EmailMessage()
    mail["From"] = "Zoë <zoe@example.org>"
    mail["Subject"] = "Café bill " + "again " * 15 + "today"
    mail["X-Queue"] = "billing"
    return mail


@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
def test_mail(transfer, write, read):
    mail = message()
    mail.set_content("Total: €5\n", charset="iso-8859-15", cte=transfer)
    mail.add_alternative("<p>Total in HTML</p>", subtype="html")
    mail.add_attachment("attached", filename="a.txt")
    found = read(write("a.eml", bytes(mail).replace(b"\n", b"\r\n")), zone_columns=["x-queue"])
    assert found.zones[0] == [
        ("from", "Zoë <zoe@example.org>"),
        ("subject", mail["Subject"]),
        ("body", "Total: €5\n"),
        ("x-queue", "billing"),
    ]
    assert found.texts[0].startswith("From: Zoë <zoe@example.org>\nSubject: Café")


def test_mail_in_html_alone(write, read):
    mail = message()
    mail.set_content("<p>Pay <b>now</b><script>x</script>", subtype="html")
    zones = dict(read(write("a.eml", bytes(mail))).zones[0])
    assert (zones["body"], zones["b"]) == ("Pay now", "now")


@pytest.mark.parametrize("depth", [60, 2000])
def test_mail_nesting_has_a_limit(depth, write, read):
    nested = "Content-Type: message/rfc822\n\n" * depth + "Subject: a\n\nb"
    assert "deeper than the limit of 50" in read(write("a.eml", nested)).errors[0]
