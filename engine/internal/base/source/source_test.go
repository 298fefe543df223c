package source

import (
	"errors"
	"testing"
)

func decode(t *testing.T, data, fallback string) *Text {
	t.Helper()
	text, err := Decode([]byte(data), fallback)
	if err != nil {
		t.Fatalf("Decode(%q, %q): %v", data, fallback, err)
	}
	return text
}

func TestMarksAndUTF8ComeBeforeTheFallback(t *testing.T) {
	for data, want := range map[string]string{
		"a\r\nb\rc\n":                       "a\nb\nc\n",
		"é\uFFFD":                           "é\uFFFD",
		"\uFEFFé\uFFFD":                     "é\uFFFD",
		"\uFEFF# coding: gbk\né":            "# coding: gbk\né",
		"\xff\xfea\x00\r\x00\n\x00\xe9\x00": "a\né",
		"\xfe\xff\x00a\x00\xe9":             "aé",
		"\xff\xfe\x00\x00a\x00\x00\x00":     "a",
		"\x00\x00\xfe\xff\x00\x00\x00a":     "a",
	} {
		if text := decode(t, data, "cp1251"); text.Content != want || text.Lossy {
			t.Errorf("%q is read as %q, lossy %v; want %q", data, text.Content, text.Lossy, want)
		}
	}
}

func TestNamedEncodings(t *testing.T) {
	for _, c := range []struct {
		data, want string
		names      []string
	}{
		{"\xd6\xd0\xce\xc4", "中文", []string{"gbk", "GB2312", "gb18030", "cp936"}},
		{"\xa4\xa4\xa4\xe5", "中文", []string{"Big5", "cp950"}},
		{"\xc7\xd1\xb1\xdb", "한글", []string{"EUC-KR", "euc_kr", "cp949"}},
		{"\xcf\xf0\xe8\xe2\xe5\xf2", "Привет", []string{"cp1251", "windows-1251", "windows_1251"}},
		{"\x82\xb1\x82\xf1", "こん", []string{"Shift_JIS", "shift-jis", "cp932", "sjis"}},
		{"caf\xe9", "café", []string{"latin-1", "latin_1", "iso8859_15", "iso-latin-1-unix", "cp1252"}},
		{"caf\x82", "café", []string{"cp437", "cp850"}},
		{"café", "café", []string{"utf_8", "utf8", "utf-8-sig", "ascii"}},
	} {
		for _, name := range c.names {
			if text := decode(t, c.data, name); text.Content != c.want || text.Lossy || !IsEncoding(name) {
				t.Errorf("with the fallback %s, %q is read as %q; want %q", name, c.data, text.Content, c.want)
			}
			if got := decode(t, "# coding: "+name+"\n"+c.data, "koi8-r").Line(2); got != c.want {
				t.Errorf("declared as %s, %q is read as %q; want %q", name, c.data, got, c.want)
			}
		}
	}
	for _, name := range []string{"", "klingon", "utf-16", "utf-32", "iso-2022-kr"} {
		if IsEncoding(name) {
			t.Errorf("%q is accepted", name)
		}
	}
}

func TestCodingComments(t *testing.T) {
	for head, want := range map[string]string{
		"# -*- coding: gbk -*-\n":            "gbk",
		"#!/bin/run\r\n# coding=gbk\r\n":     "gbk",
		"# encoding: gbk\n# coding: big5\n":  "gbk",
		"/* -*- mode: c; coding: gbk -*- */": "gbk",
		"// vim: set fileencoding=gbk :\n":   "gbk",
		"\n\n# coding: gbk\n":                "",
		"// The default encoding: gbk\n":     "",
		"open(name, encoding=gbk)\n":         "",
	} {
		if got := declaredEncoding([]byte(head)); got != want {
			t.Errorf("%q declares %q, want %q", head, got, want)
		}
	}
}

func TestBadBytesAreReplacedAndToldApart(t *testing.T) {
	one := decode(t, "größe caf\xe9\n", "")
	other := decode(t, "größe caf\xe8\n", "")
	if one.Content != "größe caf\uFFFD\n" || !one.Lossy {
		t.Errorf("got %q, lossy %v", one.Content, one.Lossy)
	}
	if one.Hash == other.Hash {
		t.Error("different bytes have one hash")
	}
	if decode(t, "größe caf\xe9\r\n", "").Hash != one.Hash {
		t.Error("line ends change the hash")
	}
	if !decode(t, "\xff\xff", "gbk").Lossy {
		t.Error("bytes that the fallback lacks are not reported")
	}
}

func TestBinaryIsRefused(t *testing.T) {
	for _, data := range []string{"\x7fELF\x00\x00\x01", "\x00a\x00b\x00c\x00d"} {
		if _, err := Decode([]byte(data), "gbk"); !errors.Is(err, errBinary) {
			t.Errorf("%q decodes with error %v", data, err)
		}
	}
}
