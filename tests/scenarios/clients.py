"""Other people's clients and checkers, run by the Python in build-servers/: clients.py ACTION URL TOKEN."""

import json
import sys
import urllib.request


def fetch(url, token):
    request = urllib.request.Request(url, headers={"Authorization": f"Bearer {token}"})
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).read().decode()


def chat(url, token):
    import openai

    client = openai.OpenAI(base_url=f"{url}/v1", api_key=token)
    asked = {"model": "writer", "messages": [{"role": "user", "content": "Greet me."}], "temperature": 0.2}

    def refusal(ask):
        try:
            ask()
        except openai.APIError as error:
            return [type(error).__name__, error.body["message"]]

    whole = client.chat.completions.create(**asked)
    with client.chat.completions.stream(**asked, stream_options={"include_usage": True}) as stream:
        pieces = [event.delta for event in stream if event.type == "content.delta" and event.delta]
        streamed = stream.get_final_completion()
    return {"models": [model.id for model in client.models.list()], "whole": whole.to_dict(),
            "pieces": pieces, "streamed": streamed.to_dict(),
            "failed": refusal(lambda: client.chat.completions.create(**asked)),
            "failed_stream": refusal(lambda: list(client.chat.completions.create(**asked, stream=True))),
            "unknown": refusal(lambda: client.models.retrieve("executor")),
            "stranger": refusal(lambda: client.with_options(api_key="wrong").models.list())}


def openapi(url, token):
    from openapi_spec_validator import OpenAPIV31SpecValidator

    document = json.loads(fetch(f"{url}/api/openapi.json", token))
    return [str(error)[:500] for error in OpenAPIV31SpecValidator(document).iter_errors()]


def metrics(url, token):
    from prometheus_client.parser import text_string_to_metric_families

    return {" ".join([sample.name, *sample.labels.values()]): sample.value
            for family in text_string_to_metric_families(fetch(f"{url}/metrics", token))
            for sample in family.samples}


if __name__ == "__main__":
    print(json.dumps({"chat": chat, "openapi": openapi, "metrics": metrics}[sys.argv[1]](*sys.argv[2:])))
