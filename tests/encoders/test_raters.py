"""Language models from Hugging Face as raters on this machine."""

import json

import pandas as pd
import pytest
from django.urls import reverse

from benchmarks.importing import import_standard
from vectors.models import StoredModel
from vectors.scoring import score
from wordjury import InputError, evaluate, load_model
from wordjury.encoders.hub import from_hub
from wordjury_base import jobs

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PAIRS = pd.DataFrame(
    [("car", "automobile", 3.9), ("bird", "crane", 2.6), ("noon", "string", 0.1)],
    columns=["word1", "word2", "score"],
)


def test_a_rating_is_the_mean_digit_of_a_plain_forward_pass():
    import torch
    import transformers

    model = load_model(f"chat:hf:{SMOL}", max_tokens=4)
    [result] = evaluate(model, PAIRS)
    folder = from_hub(SMOL).folder
    assert (result.covered, result["revision"]) == (3, folder.name)

    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    chat = [{"role": "user", "content": result.tables["replies"]["prompt"][0]}]
    text = tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False)
    logits = network(**tokenizer(text + "Answer: ", return_tensors="pt")).logits[0, -1]
    chances = logits[tokenizer.convert_tokens_to_ids(list("01234"))].softmax(0).tolist()
    mean = sum(digit * chance for digit, chance in enumerate(chances))
    assert result.per_item["similarity"].iloc[0] == pytest.approx(mean, abs=1e-3)


@pytest.mark.parametrize("name", ["google/flan-t5-small", "distilbert/distilgpt2"])
def test_a_model_that_cannot_chat_still_replies_token_by_token(name):
    [result] = evaluate(load_model(f"chat:hf:{name}", max_tokens=4), PAIRS, min_coverage=0)
    for raw in result.tables["replies"]["raw_reply"]:
        [choice] = json.loads(raw)["choices"]
        spelled = "".join(step["token"] for step in choice["logprobs"]["content"])
        assert spelled == choice["message"]["content"] != ""


@pytest.mark.parametrize("name", [SMOL, "distilbert/distilgpt2"])
def test_shared_instructions_are_read_once_and_change_no_reply(name):
    from wordjury.raters.completing import sampling
    from wordjury.raters.local import LocalCompleter
    from wordjury.raters.replies import read_reply

    completer = LocalCompleter(from_hub(name), sampling(max_tokens=2, seed=0, weighed=True))
    read = []
    embeddings = completer._loaded[0].get_input_embeddings()
    embeddings.register_forward_pre_hook(lambda _, given: read.append(given[0].shape[1]))
    start = "Judge how similar the two words are in meaning, from 0 to 4: car and "
    prompts = [start + "automobile", start + "string", start + "string", "Hello", start]
    in_turn = [read_reply(completer.complete(prompt, None)[0]) for prompt in prompts]
    assert read[2] < read[0] / 2

    for prompt, found in zip(prompts, in_turn, strict=True):
        completer._last = None
        alone = read_reply(completer.complete(prompt, None)[0])
        assert found.text == alone.text
        for token, expected in zip(found.tokens, alone.tokens, strict=True):
            assert token.chances == pytest.approx(expected.chances, abs=5e-5)


def test_an_encoder_is_no_rater(tiny):
    with pytest.raises(InputError, match="writes no text"):
        load_model(f"chat:hf:{tiny('bert')}")


def test_it_is_added_in_the_admin_at_one_revision(signed_in, researcher, settings, tmp_path):
    settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    fields = {"server": "this-machine", "model": SMOL, "use": "chat", "max_tokens": 4}
    signed_in.post(reverse("admin:vectors_language_model"), fields)
    assert [job.error for job in jobs.run_pending()] == [""]
    model = StoredModel.objects.get()
    result = score(model, import_standard(PAIRS, name="Few", owner=researcher), calls=3)
    assert result.summary["served_by"] == f"{SMOL}@{model.recipe['revision']}"
