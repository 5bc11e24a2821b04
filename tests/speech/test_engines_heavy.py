"""The optional engines' real libraries, on tiny models with random weights. Their sound is noise.

Each needs its extra, and the extras' pins differ, so run them in turn: `pytest -m heavy -k pocket`.
"""

import json
import string
from threading import Event

import numpy as np
import pytest
from msgspec.structs import replace

from narrator.audio import files
from narrator.audio.earcons import earcon
from narrator.config.sound import SpeechSettings
from narrator.errors import NarratorError
from narrator.speech import engines, weights
from narrator.speech.kokoro import phonemes
from narrator.speech.process import EngineProcess
from tests.support.machine import module

pytestmark = pytest.mark.heavy


@pytest.fixture
def models(home, monkeypatch):
    monkeypatch.setenv("NARRATOR_MODELS", str(home / "models"))
    (home / "models").mkdir()
    files.write(home / "models" / "me.wav", np.tile(earcon("done"), 4))
    module("torch").manual_seed(0)
    return home / "models"


@pytest.fixture
def start():
    """Starts an engine in its own process, as the daemon does, and gives a function that speaks."""
    started = []

    def start(**settings):
        started.append(process := EngineProcess(SpeechSettings(**{"downloads": False, "timeout_s": 120, **settings})))

        def speak(text, voice="", speed=1.0):
            samples = np.frombuffer(b"".join(process.stream(text, voice, speed, Event())), np.float32)
            assert samples.any() and np.abs(samples).max() <= 1
            return samples

        speak.process = process
        return speak

    yield start
    for process in started:
        process.stop()


def make_kokoro(folder):
    torch, kokoro = module("torch"), module("kokoro")
    (folder / "voices").mkdir(parents=True)
    # The library fixes the decoder's width, so only the rest is small.
    config = {
        "vocab": {symbol: phonemes.tokenize(symbol)[1] for symbol in phonemes.phonemize("Hi. Hello there.", "en-us")},
        "n_token": 178, "hidden_dim": 512, "style_dim": 128, "n_layer": 1, "max_dur": 8, "dropout": 0, "n_mels": 80,
        "text_encoder_kernel_size": 5,
        "plbert": {
            "hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 16, "num_hidden_layers": 1,
            "max_position_embeddings": 512,
        },
        "istftnet": {
            "upsample_kernel_sizes": [20, 12], "upsample_rates": [10, 6], "gen_istft_hop_size": 5,
            "gen_istft_n_fft": 20,
            "resblock_dilation_sizes": [[1, 3, 5]], "resblock_kernel_sizes": [3], "upsample_initial_channel": 512,
        },
    }  # fmt: skip
    (folder / "config.json").write_text(json.dumps(config))
    torch.save({}, path := folder / "kokoro-v1_0.pth")
    model = kokoro.KModel(repo_id=weights.KOKORO, config=config, model=str(path))
    torch.save({name: part.state_dict() for name, part in model.named_children()}, path)
    torch.save(torch.randn(510, 1, 256) / 10, folder / "voices" / "af_bella.pt")


def test_kokoro_torch_speaks_from_the_models_folder(models, start):
    make_kokoro(models / weights.KOKORO)
    assert not engines.needs_download(SpeechSettings(engine="kokoro-torch"))
    speak = start(engine="kokoro-torch")
    assert len(speak("Hello there.")) / len(speak("Hello there.", speed=2)) == pytest.approx(2, rel=0.25)
    with pytest.raises(NarratorError, match=r"bf_emma\.pt is missing"):
        speak("Hello.", "bf_emma")
    with pytest.raises(NarratorError, match="no voice"):
        speak("Hello.", "../../x")


def make_pocket(folder):
    pocket_tts, tokenizers, yaml = module("pocket_tts"), module("tokenizers"), module("yaml")
    vocabulary = {symbol: index for index, symbol in enumerate(string.printable)}
    tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, [])).save(str(folder / "tokenizer.json"))
    config = yaml.safe_load((module("pocket_tts.utils.config").CONFIGS_DIR / "english.yaml").read_text())
    del config["weights_path"], config["weights_path_without_voice_cloning"]
    language, codec = config["flow_lm"], config["mimi"]
    language["flow"] = {"depth": 1, "dim": 16}
    language["transformer"] |= {"d_model": 16, "num_heads": 2, "num_layers": 1}
    language["lookup_table"] |= {"dim": 16, "n_bins": len(vocabulary), "tokenizer_path": str(folder / "tokenizer.json")}
    codec["seanet"]["n_filters"] = 2
    codec["transformer"] |= {"num_layers": 1, "dim_feedforward": 16}
    (path := folder / "tiny.yaml").write_text(yaml.safe_dump(config))
    module("safetensors.torch").save_file(
        pocket_tts.TTSModel.load_model(config=path).state_dict(), folder / "tiny.safetensors"
    )
    path.write_text(yaml.safe_dump(config | {"weights_path": str(folder / "tiny.safetensors")}))


def test_pocket_clones_a_recording_and_recovers_from_a_cancelled_stream(models, start):
    make_pocket(models)
    speak = start(engine="pocket-tts", model="tiny.yaml", ref_audio="me.wav")
    assert not engines.needs_download(speak.process.settings)
    assert len(speak("Hello there.")) >= 6 * 1920  # The library's least number of frames
    cancelled = Event()
    for _ in speak.process.stream("One sentence. " * 20, "", 1, cancelled):
        cancelled.set()
    assert len(speak("Again.")) % 1920 == 0
    with pytest.raises(NarratorError, match="a name such as alba"):
        speak("Hello.", "http://voices.invalid/voice.wav")


def test_pocket_fetches_nothing_when_downloads_are_off(models, start):
    make_pocket(models)
    with pytest.raises(NarratorError, match=r"its model.*speech\.downloads is false"):
        start(engine="pocket-tts")("Hello.")
    with pytest.raises(NarratorError, match=r"the voice.*speech\.downloads is false"):
        start(engine="pocket-tts", model="tiny.yaml")("Hello.")
    (models / "remote.yaml").write_text("weights_path: http://voices.invalid/model.safetensors\n")
    with pytest.raises(NarratorError, match="names files to download"):
        start(engine="pocket-tts", model="remote.yaml")("Hello.")
    with pytest.raises(NarratorError, match="english_2026-01"):
        start(engine="pocket-tts", language="Klingon")("Hello.")


def make_qwen(folder, kind, size="1b7"):
    core, transformers = module("qwen_tts.core"), module("transformers")
    models = module("qwen_tts.core.models")
    small = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2,
             "num_key_value_heads": 2, "head_dim": 8}  # fmt: skip
    special = ("eos_token", "think", "nothink", "think_bos", "think_eos", "pad", "bos")
    talker = small | {f"codec_{name}_id": 100 + index for index, name in enumerate(special)} | {
        "vocab_size": 64 + 1024, "text_vocab_size": 300, "text_hidden_size": 16, "num_code_groups": 2,
        "code_predictor_config": small | {"vocab_size": 64, "num_code_groups": 2},
        "rope_scaling": {"rope_type": "default", "mrope_section": [2, 1, 1], "interleaved": True},
        "spk_id": {"ryan": 110, "vivian": 111}, "spk_is_dialect": {"ryan": False, "vivian": False},
        "codec_language_id": {"english": 120},
    }  # fmt: skip
    speaker_encoder = {"enc_dim": 16, "enc_channels": [8, 8, 8, 8, 24]}
    config = models.Qwen3TTSConfig(
        talker, speaker_encoder, "qwen3_tts_tokenizer_12hz", size, kind,
        tts_pad_token_id=290, tts_bos_token_id=291, tts_eos_token_id=292,
    )  # fmt: skip
    codec = core.Qwen3TTSTokenizerV2Config(
        small | {"num_filters": 2, "codebook_size": 64, "codebook_dim": 8, "vector_quantization_hidden_dimension": 8,
                 "num_quantizers": 2, "upsample_groups": 16},
        small | {"codebook_size": 64, "codebook_dim": 16, "latent_dim": 16, "num_quantizers": 2, "decoder_dim": 32},
        encoder_valid_num_quantizers=2,
    )  # fmt: skip
    for place, model in (
        (folder, models.Qwen3TTSForConditionalGeneration(config)),
        (folder / "speech_tokenizer", core.Qwen3TTSTokenizerV2Model(codec)),
    ):
        place.mkdir(parents=True)
        for name, weight in model.named_parameters():
            if name.endswith("embedding_sum"):  # A codebook starts as noughts, which decode to silence
                weight.data.normal_()
        module("safetensors.torch").save_model(model, place / "model.safetensors", {"format": "pt"})
        (place / "config.json").write_text(model.config.to_json_string(use_diff=False))
    # The library cannot read back all that it writes for this part.
    written = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(written | {"speaker_encoder_config": speaker_encoder}))
    transformers.EncodecFeatureExtractor().save_pretrained(folder / "speech_tokenizer")
    # Greedy, so that any change in the sound comes from the voice or the instruction.
    (folder / "generation_config.json").write_text('{"do_sample": false, "subtalker_dosample": false}')
    alphabet = sorted(module("tokenizers").pre_tokenizers.ByteLevel.alphabet())
    (folder / "vocab.json").write_text(json.dumps({symbol: index for index, symbol in enumerate(alphabet)}))
    (folder / "merges.txt").write_text("#version: 0.2\n")
    transformers.Qwen2Tokenizer(folder / "vocab.json", folder / "merges.txt").save_pretrained(folder)


def differ(one, other):
    return not np.array_equal(one, other)


def test_qwen_heeds_the_speaker_and_the_instruction(models, start):
    make_qwen(models / "mine", "custom_voice")
    speak = start(engine="qwen3-tts", model="mine", language="English")
    plain = speak("Hi. Go on.")
    assert not differ(plain, speak("Hi. Go on.", "Ryan"))
    assert differ(plain, speak("Hi. Go on.", "Vivian"))
    assert differ(plain, start(engine="qwen3-tts", model="mine", language="English", instruct="Calm")("Hi. Go on."))
    with pytest.raises(NarratorError, match=r"no speaker 'Zed'.*ryan, vivian"):
        speak("Hi.", "Zed")


def test_qwen_designs_a_voice(models, start):
    make_qwen(models / "design", "voice_design")
    assert len(start(engine="qwen3-tts", model="design", instruct="A low voice")("Hi.")) >= 1920


def test_qwen_clones_with_and_without_the_recordings_text(models, start):
    make_qwen(models / weights.QWEN_CLONING, "base", "0b6")
    settings = SpeechSettings(engine="qwen3-tts", ref_audio="me.wav")
    assert not engines.needs_download(settings) and engines.needs_download(replace(settings, ref_audio=""))
    with_text = start(engine="qwen3-tts", ref_audio="me.wav", ref_text="Ding.")("Hi.")
    assert differ(with_text, start(engine="qwen3-tts", ref_audio="me.wav")("Hi."))


def test_qwen_refuses_what_its_model_would_ignore(models, start):
    make_qwen(models / "small", "custom_voice", "0b6")
    with pytest.raises(NarratorError, match="takes no instruction"):
        start(engine="qwen3-tts", model="small", instruct="Calm")("Hi.")
    with pytest.raises(NarratorError, match="need each other"):
        start(engine="qwen3-tts", model="small", ref_audio="me.wav")("Hi.")
