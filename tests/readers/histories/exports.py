"""Small exports, in the forms that their apps write."""

import io
import json
import zipfile

from sennit.readers import ReadOptions, read_file

NOON = 1_740_830_400  # 2025-03-01T12:00Z


def read(value, name="export.json", *, named=True):
    data = value if isinstance(value, bytes) else json.dumps(value, default=str).encode()
    return read_file(data, name, ReadOptions(), named=named)


def said(sources):
    return [(source.blocks[0].speaker, source.text) for source in sources]


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, value in files.items():
            archive.writestr(name, json.dumps(value))
    return data.getvalue()


def chatgpt(name="c1"):
    def node(parent, role, parts, minute=None, kind="text", **more):
        content = {"content_type": kind, "parts": parts}
        time = None if minute is None else NOON + 60.0 * minute
        message = {"author": {"role": role}, "create_time": time, "content": content}
        return {"parent": parent, "message": {"recipient": "all", **message, **more}}

    picture = {"content_type": "image_asset_pointer", "asset_pointer": "file-service://1"}
    spoken = {"content_type": "audio_transcription", "text": "Thanks."}
    reply = 'Try \ue200entity\ue202["city","Graz",0]\ue201.\ue200cite\ue202turn0search1\ue201'
    hidden = {"is_visually_hidden_from_conversation": True}
    mapping = {
        "root": {"parent": None, "message": None},
        "system": node("root", "system", [""]),
        "hidden": node("system", "user", ["Be brief."], metadata=hidden),
        "draft": node("hidden", "user", ["Where do I buy a goat?"], 1),
        "asked": node("hidden", "user", [picture, "Where do I buy a boat?"], 2, "multimodal_text"),
        "thought": node("asked", "assistant", ["Hm."], 3, "thoughts"),
        "call": node("thought", "assistant", ["search('boats')"], 3, recipient="web"),
        "reply": node("call", "assistant", [reply], 4),
        "thanks": node("reply", "user", [spoken], None, "multimodal_text"),
        "dropped": node("draft", "assistant", ["At a farm."], 1.5),
    }
    fields = {"title": "Boats", "create_time": NOON, "mapping": mapping, "current_node": "thanks"}
    return {**fields, "conversation_id": name, "id": name}


def claude():
    def message(name, parent, sender, content, **more):
        fields = {"uuid": name, "parent_message_uuid": parent, "sender": sender, "text": "repeat"}
        return {**fields, "content": content, "created_at": f"2025-03-01T12:0{name}:00Z", **more}

    def text(words):
        return {"type": "text", "text": words}

    pasted = [{"file_name": "paste.txt", "extracted_content": "Kiln log: 900 degrees."}]
    reply = [
        {"type": "thinking", "thinking": "Hm."},
        {"type": "tool_result", "name": "lookup", "content": [text("Cone 6 is 1222 degrees.")]},
        text("Too cool."),
        {"type": "tool_use", "name": "artifacts", "input": {"content": "Fire it again."}},
    ]
    messages = [
        message("1", "00000000", "human", [text("Is this right?")], attachments=pasted),
        message("2", "1", "assistant", [text("Yes.")]),
        message("3", "1", "assistant", reply),
    ]
    fields = {"uuid": "k1", "name": "Glaze", "created_at": "2025-03-01T12:00:00Z"}
    return {**fields, "chat_messages": messages}


def mem0(user, memory):
    fields = {"id": f"m-{user}", "memory": memory, "hash": "9f", "metadata": {"topic": "food"}}
    return {
        **fields,
        "created_at": "2025-03-01T04:00:00-08:00",
        "updated_at": None,
        "user_id": user,
    }
