"""Drives the fake Feishu with lark-oapi. Lines that start with "told " are read by feishu_sdk.rs."""
import json
import sys
import time

import lark_oapi as lark
from lark_oapi.api.im import v1 as im
from lark_oapi.api.task import v2 as task
from lark_oapi.event.callback.model.p2_card_action_trigger import P2CardActionTriggerResponse
from lark_oapi.scene.registration import register_app

url, app_id, secret, owner = sys.argv[1:]
assert url.startswith("http://127.0.0.1:")
api = lark.Client.builder().app_id(app_id).app_secret(secret).domain(url).build()
seen = set()


def card(text):
    press = {"type": "callback", "value": {"do": "done"}}
    button = {"tag": "button", "text": {"tag": "plain_text", "content": "Done"}, "behaviors": [press]}
    line = {"tag": "div", "text": {"tag": "plain_text", "content": text}}
    return {"schema": "2.0", "config": {"update_multi": True}, "body": {"elements": [line, button]}}


def try_tasks():
    due = task.Due.builder().timestamp(str(int(time.time() * 1000))).is_all_day(False).build()
    reminder = task.Reminder.builder().relative_fire_minute(0).build()
    new = task.InputTask.builder().summary("tea").due(due).reminders([reminder]).client_token("0123456789").build()
    guid = api.task.v2.task.create(task.CreateTaskRequest.builder().request_body(new).build()).data.task.guid
    done = task.InputTask.builder().completed_at("1790000000000").build()
    body = task.PatchTaskRequestBody.builder().task(done).update_fields(["completed_at"]).build()
    get = lambda: api.task.v2.task.get(task.GetTaskRequest.builder().task_guid(guid).build())
    finish = lambda: api.task.v2.task.patch(task.PatchTaskRequest.builder().task_guid(guid).request_body(body).build())
    told = [get().data.task.status, finish().data.task.status, finish().code]
    api.task.v2.task.delete(task.DeleteTaskRequest.builder().task_guid(guid).build())
    print("told", *told, get().code)


def list_chat(chat):
    items, page = [], None
    while True:
        request = im.ListMessageRequest.builder().container_id_type("chat").container_id(chat).start_time("0")
        data = api.im.v1.message.list((request.page_token(page) if page else request).build()).data
        items, page = items + data.items, data.page_token
        if not data.has_more:
            break
    print("told", ",".join(json.loads(it.body.content)["text"] for it in items if it.sender.sender_type == "user"))
    ours = next(it for it in items if it.sender.sender_type == "app")
    body = im.PatchMessageRequestBody.builder().content(json.dumps(card("patched"))).build()
    api.im.v1.message.patch(im.PatchMessageRequest.builder().message_id(ours.message_id).request_body(body).build())


def on_message(pushed):
    message = pushed.event.message
    text, is_first = json.loads(message.content)["text"], message.message_id not in seen
    seen.add(message.message_id)
    if is_first and text == "fail once":
        raise RuntimeError(text)
    if is_first and text == "slow once":
        time.sleep(3.5)
    if text == "list":
        list_chat(message.chat_id)
    body = im.ReplyMessageRequestBody.builder().msg_type("interactive").content(json.dumps(card(text)))
    request = im.ReplyMessageRequest.builder().message_id(message.message_id)
    assert api.im.v1.message.reply(request.request_body(body.uuid(message.message_id).build()).build()).success()


def on_press(pushed):
    toast = {"type": "success", "content": f"{pushed.event.operator.open_id} {pushed.event.action.value['do']}"}
    return P2CardActionTriggerResponse({"toast": toast, "card": {"type": "raw", "data": card("pressed")}})


made = register_app(lambda code: print("told", code["url"]), domain=url, lark_domain=url, addons={"preset": False})
print("told", made["client_id"], made["user_info"]["open_id"])
try_tasks()
handler = lark.EventDispatcherHandler.builder("", "")
handler.register_p2_im_message_receive_v1(on_message).register_p2_card_action_trigger(on_press)
lark.ws.Client(app_id, secret, event_handler=handler.build(), domain=url).start()
