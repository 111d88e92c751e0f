package textfile

import "testing"

func TestEachEncodingIsReadAndWrittenBackAsItWas(t *testing.T) {
	for stored, want := range map[string]string{
		"":                                   "",
		"aé😀":                                "aé😀",
		"\ufeffaé":                           "aé",
		"caf\xe9":                            "caf\xe9",
		"\xff\xfea\x00\xe9\x00=\xd8\x00\xde": "aé😀",
		"\xfe\xff\x00a\x00\xe9\xd8=\xde\x00": "aé😀",
		"a\x00\xe9\x00":                      "aé",
		"\x00a\x00\xe9":                      "aé",
	} {
		text, e := Decode([]byte(stored))
		if again := e.Encode(text); string(text) != want || string(again) != stored {
			t.Errorf("%q is read as %q, and written as %q", stored, text, again)
		}
	}
}

func TestUTF16ThatIsCutShortKeepsWhatCameBefore(t *testing.T) {
	if text, _ := Decode([]byte("\xff\xfea\x00b")); string(text) != "a\ufffd" {
		t.Errorf("got %q", text)
	}
}
