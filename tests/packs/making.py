"""Generates packs of pure tones, so that a clip can be recognised by its pitch."""

import json

import numpy as np
import soundfile


def write_tone(path, hz=440, seconds=0.5, rate=24_000, channels=1, amplitude=0.5, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    wave = amplitude * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)
    soundfile.write(path, np.tile(wave[:, None], channels), rate, **options)
    return path


def pitch_hz(samples, rate=24_000):
    size = 8 * rate
    return np.abs(np.fft.rfft(samples * np.hanning(len(samples)), size)).argmax() * rate / size


def write_manifest(path, table):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(table, indent=2))
    return path.parent


def chime_pack(folder, events, phrases):
    """`phrases` gives each key's number of variants, whose files are KEY-1.wav and so on."""
    files = {key: [f"{key}-{number + 1}.wav" for number in range(count)] for key, count in phrases.items()}
    for name in (name for names in files.values() for name in names):
        write_tone(folder / name, seconds=0.02)
    table = {key: {"text": "Hm.", "variants": [{"file": name} for name in names]} for key, names in files.items()}
    return write_manifest(folder / "manifest.json", {"events": events, "phrases": table})


def categories(**files):
    """task_complete=["a.wav"] becomes OpenPeon's table for task.complete."""
    sounds = {name.replace("_", "."): [{"file": file} for file in names] for name, names in files.items()}
    return {"categories": {name: {"sounds": entries} for name, entries in sounds.items()}}
