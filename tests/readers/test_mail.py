import base64
from datetime import UTC, datetime
from email.message import EmailMessage

import pytest

from sennit.core.errors import UnreadableError
from tests.readers.files import make_docx, make_pdf, read, read_all, texts

ASKED = "Can the ferry take six bicycles on Friday?\nWe would board at the north pier."
SENT = datetime(2024, 5, 3, 8, 0, tzinfo=UTC)


def message(body=ASKED, number=1, answers=None, subtype="plain", **headers):
    made = EmailMessage()
    given = {
        "From": "Ada Lin <ada@example.org>" if number == 1 else "Bo Ek <bo@example.org>",
        "To": "Harbour <desk@example.org>",
        "Subject": "Ferry" if number == 1 else "RE: Ferry",
        "Date": f"Fri, 03 May 2024 {9 + number}:00:00 +0200",
        "Message-ID": f"<m{number}@example.org>",
        "In-Reply-To": answers and f"<m{answers}@example.org>",
    }
    for name, value in {**given, **headers}.items():
        if value:
            made[name] = value
    made.set_content(body, subtype=subtype)
    return made


def mbox(*messages, separator=b"From - Fri May  3 10:00:00 2024\n"):
    return b"".join(separator + bytes(each) + b"\n" for each in messages)


def test_sender_date_and_thread():
    source = read("a.eml", bytes(message()))
    assert (source.id, source.title, source.time) == ("notes/a.eml", "Ferry", SENT)
    assert (source.parent, source.people) == ("m1@example.org", ("Ada Lin", "Harbour"))
    assert [(block.speaker, block.text) for block in source.blocks] == [("Ada Lin", ASKED)]


HEADER = "Ada Lin\n{}: {}\n{}: Harbour\n{}: Ferry\n\n" + ASKED
MARKED = "> " + ASKED.replace("\n", "\n> ")
HTML = ASKED.replace("\n", "<br>")
REPLIES = {
    "Gmail": f"Yes, six fit.\n\nOn Fri, May 3, 2024 at 10:00 AM Ada <a@b.org>\nwrote:\n\n{MARKED}",
    "Thunderbird, German": f"Am 03.05.24 um 10:00 schrieb Ada Lin:\n{MARKED}\n\nYes, six fit.",
    "Apple, Chinese": f"Yes, six fit.\n\n> 2024年5月3日 10:00，Ada Lin 写道：\n> \n{MARKED}",
    "wrapped anew": "> Can the ferry take six\n> bicycles on Friday? We would\nYes, six fit.",
    "Outlook": "Yes, six fit.\n________________\nFrom: "
    + HEADER.format("Sent", "Friday, May 3, 2024 10:00 AM", "To", "Subject"),
    "Outlook, French": "Yes, six fit.\n\nDe\xa0: "
    + HEADER.format("Envoyé\xa0", "vendredi 3 mai 2024 10:00", "À\xa0", "Objet\xa0"),
    "QQ": "Yes, six fit.\n\n------ 原始邮件 ------\n发件人: "
    + HEADER.format("发送时间", "2024年5月3日(星期五) 上午10:00", "收件人", "主题"),
    "Gmail, HTML": "<div>Yes, six fit.</div><div><div>On Fri, May 3, 2024 at 10:00 Ada wrote:<br>"
    f"</div><blockquote><div>{HTML}</div></blockquote></div>",
    "Outlook, HTML": "<p>Yes, six fit.</p><hr><div><b>Von:</b> Ada Lin<br><b>Gesendet:</b> 3. Mai "
    f"2024 10:00<br><b>An:</b> Harbour<br><b>Betreff:</b> Ferry</div><div>{HTML}</div>",
}


@pytest.mark.parametrize("program", REPLIES)
def test_a_quote_is_read_once(program):
    reply = message(REPLIES[program], 2, 1, "html" if "HTML" in program else "plain")
    first, second = read_all("a.mbox", mbox(reply, message()))
    assert (texts(first), texts(second)) == ([ASKED], ["Yes, six fit."])
    alone = read("a.eml", bytes(reply))
    assert [block.text for block in alone.blocks if block.speaker] == ["Yes, six fit."]
    assert "bicycles" in " ".join(block.text for block in alone.blocks if block.label == "quoted")


def test_what_only_looks_like_a_quote_stays():
    own = "When: 3 May 2024 10:00\nWhere: north pier\nWho: all\n\nMeet at 10:00, as you asked:"
    reply = message(f"{own}\n{MARKED}\n\n{ASKED}\n\n> Never said before", 2, 1)
    _, second = read_all("a.mbox", mbox(message(), reply))
    assert texts(second) == [own, ASKED, "> Never said before"]


def test_a_chain_of_replies_is_one_thread():
    chain = [message("c", 3, 2), message("b", 2, 1), message("a"), message("d", 4)]
    found = {source.text: source.parent for source in read_all("a.mbox", mbox(*chain))}
    assert found == {**dict.fromkeys("abc", "m1@example.org"), "d": "m4@example.org"}


@pytest.mark.parametrize("name", ["a.mbox", "Inbox"])
@pytest.mark.parametrize("separator", [b"From \n", b"From 17@xxx Fri May 03 08:00:00 +0000 2024\n"])
@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
def test_mailboxes(name, separator, ending):
    box = mbox(
        message(">From here on\n\nFrom the pier\nNote: bring a lock"),
        message("deleted", 2, **{"X-Mozilla-Status": "0009"}),
        message("labelled", 3, **{"X-Gmail-Labels": 'Inbox,"Trips, 2024"'}),
        message("the same id", 3),
        separator=separator,
    )
    first, second, third = read_all(name, box.replace(b"\n", ending))
    assert first.id == f"notes/{name}#m1@example.org"
    assert first.text == "From here on\n\nFrom the pier\nNote: bring a lock"
    assert (second.tags, third.text) == (("Inbox", "Trips, 2024"), "the same id")


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("gb2312", "gbk", "朱镕基的渡轮"),
        ("ks_c_5601-1987", "cp949", "똠방각하 여객선"),
        ("iso-2022-jp", "iso-2022-jp", "札幌のフェリー"),
        ("shift_jis", "cp932", "①札幌"),
        ("iso-8859-1", "cp1252", "“Fähre” 5 €"),
        ("koi8-r", "koi8-r", "Паром"),
        ("big5", "big5", "渡輪時間"),
        ("us-ascii", "utf-8", "Fähre über Łódź 渡轮"),
    ],
)
@pytest.mark.parametrize("subtype", ["plain", "html"])
def test_charsets_as_programs_label_them(label, codec, text, subtype):
    word = f"=?{label}?B?{base64.b64encode(text.encode(codec)).decode()}?="
    head = f"From: {word} <a@example.org>\nSubject: {word}\n"
    head += f"Content-Type: text/{subtype}; charset={label}\n\n"
    head += '<meta charset="iso-8859-2"><p>' if subtype == "html" else ""
    source = read("a.eml", head.encode() + text.encode(codec))
    assert (source.title, source.people, source.text) == (text, (text,), text)


def test_loose_headers_and_flowed_text():
    source = read(
        "a.eml",
        "\ufeffFrom: Lin, Åsa <asa@example.org>\nSubject: 渡轮\n =?utf-8?Q?f=C3=A4hrt?=\n"
        "Date: soon\nReceived: by host; Fri, 3 May 2024 08:00:00 +0000 (UTC)\n"
        "Content-Type: text/plain; charset=utf-8; format=flowed; delsp=yes\n\n"
        "傅里 \n叶变换\n-- \nÅsa",
    )
    assert (source.title, source.people, source.time) == ("渡轮 fährt", ("Lin, Åsa",), SENT)
    assert source.text == "傅里叶变换\n--\nÅsa"


def test_attachments_go_through_their_readers():
    made = message()
    made.add_alternative(f"<p>{HTML}</p>", subtype="html")
    for name, data in {
        "票价.pdf": make_pdf([(700, 11, "One")], [(700, 11, "Bicycles cost seven")]),
        "plan.docx": make_docx(),
        "broken.pdf": b"%PDF-1.4",
        ".env": b"TOKEN=marigold",
    }.items():
        made.add_attachment(data, "application", "octet-stream", filename=name)
    made.add_attachment(b"\x89PNG", "image", "png", cid="<logo>", disposition="inline")
    made.add_attachment(message("The pier is closed", 2))
    source = read("a.eml", bytes(made))
    places = {block.text: (block.label, block.page, block.speaker) for block in source.blocks}
    assert source.text.count("north pier") == 1
    assert places["Bicycles cost seven"] == ("票价.pdf", 2, None)
    assert places["证书每年五月过期。"] == ("plan.docx", None, None)
    assert places["The pier is closed"] == ("forwarded", None, "Bo Ek")
    assert "broken.pdf" in places
    assert "marigold" not in source.text
    assert len(source.metadata["attachments"]) == 4
    assert source.metadata["unread"][1] == ".env: likely a secret"


def test_limits():
    with pytest.raises(UnreadableError, match="not mail"):
        read("a.eml", "Dear Ada,\n\nsee you")
    crowded = b"From: a@b\nContent-Type: multipart/mixed; boundary=b\n\n" + b"--b\n\nx\n" * 1001
    with pytest.raises(UnreadableError, match="1,000 parts"):
        read("a.eml", crowded)
    assert [source.text for source in read_all("a.mbox", mbox(crowded, message()))] == ["", ASKED]
    nested = message("innermost")
    for _ in range(10):
        inner, nested = bytes(nested), message("outer")
        nested.add_attachment(inner, "application", "octet-stream", filename="in.eml")
    assert "innermost" not in read("a.eml", bytes(nested)).text


@pytest.mark.parametrize(
    "broken",
    [b"Subject: \x01\x02\xff\x03\x80\n\nx", b"To: " + b"(" * 5000, b"To: a@b\n\n\0\1\xff\2\3"],
    ids=["header", "address", "body"],
)
def test_a_broken_message_costs_only_itself(broken):
    assert [s.text for s in read_all("a.mbox", mbox(broken + b"\n", message()))][1:] == [ASKED]


def test_a_thread_across_files_is_found_once_and_cited(memory, folder):
    mail = folder({"1.eml": str(message()), "2.eml": str(message(REPLIES["Outlook"], 2, 1))})

    def holding():
        hits = memory.search("bicycles", profile="fast").hits
        return [hit for hit in hits if "bicycles" in hit.text]

    memory.index(mail, quick=True)
    [hit] = holding()
    assert memory.search("bicycles", profile="fast").hits[0].id == hit.id
    assert (hit.place, hit.speaker, hit.time) == ("notes/1.eml", "Ada Lin", SENT)
    assert hit.parent == memory.get("notes/2.eml").parent
    (mail / "1.eml").unlink()
    memory.index(mail, quick=True)
    assert [hit.place for hit in holding()] == ["notes/2.eml quoted"]
