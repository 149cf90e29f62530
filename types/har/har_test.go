package har_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/har"
)

const exported = `{"log": {"entries": [{
  "startedDateTime": "2026-01-02T03:04:05Z", "_resourceType": "XHR",
  "request": {"method": "post", "url": "https://a.example/x",
    "headers": [{"name": ":path", "value": "/x"}, {"name": "x-count", "value": 7}],
    "cookies": [{"name": "a", "value": "1"}, {"name": "b", "value": "2"}],
    "postData": {"mimeType": "multipart/form-data", "params": [{"name": "f", "fileName": "a.txt"}]}},
  "response": {"status": "302", "redirectURL": "/y", "cookies": {},
    "headers": [{"name": "set-cookie", "value": "a=3\nb=4"}],
    "content": {"mimeType": "Image/PNG; q=1", "size": "2", "encoding": "base64", "text": "/wA="}}}]}}`

var want = []har.Entry{{
	Started: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Kind: "xhr",
	Request: har.Request{
		Method: "POST", URL: "https://a.example/x", Header: http.Header{"X-Count": {"7"}, "Cookie": {"a=1; b=2"}},
		Body: har.Body{Type: "multipart/form-data"}, Params: []har.Param{{Name: "f", FileName: "a.txt"}},
	},
	Response: har.Response{
		Status: 302, Header: http.Header{"Location": {"/y"}, "Set-Cookie": {"a=3", "b=4"}},
		Body: har.Body{Type: "Image/PNG; q=1", Data: []byte{0xff, 0}},
	},
}}

func TestParse(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(exported)
	for name, file := range map[string]string{
		"as exported":     exported,
		"BOM and CRLF":    "\ufeff" + strings.ReplaceAll(exported, "\n", "\r\n"),
		"UTF-16":          utf16,
		"written by itda": string(har.Encode(want)),
	} {
		got, err := har.Parse([]byte(file))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
	if got := want[0].Response.Body.MediaType(); got != "image/png" {
		t.Errorf("media type = %q", got)
	}
}

func TestParseRefuses(t *testing.T) {
	for cause, file := range map[string][]byte{
		"ends early":     []byte(exported[:100]),
		"no log.entries": []byte(`{"openapi": "3.0.0"}`),
		"levels deep":    []byte(strings.Repeat("[", 100_000)),
		"larger than":    make([]byte, har.MaxBytes+1),
	} {
		if _, err := har.Parse(file); types.CodeOf(err) != types.DataInvalid || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error that says %q", err, cause)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(exported))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, err := har.Parse(data)
		if err != nil {
			return
		}
		if again, err := har.Parse(har.Encode(entries)); err != nil || len(again) != len(entries) {
			t.Errorf("%d entries came back as %d: %v", len(entries), len(again), err)
		}
	})
}
