package har

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unique"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

const (
	maxEntries = 50_000

	exportAgain = `export it again from the browser's Network tab, with "Save all as HAR"`
	recordLess  = "record a shorter visit, or filter the Network tab to Doc and Fetch/XHR before you save it"
)

// ReadFile reads a HAR file, without holding the file in memory beside its entries.
// Tools disagree on the types of fields, so a field that is missing or odd reads as empty.
func ReadFile(path string) ([]Entry, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, text.Unreadable(path, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, text.Unreadable(path, err)
	}
	if info.IsDir() {
		return nil, text.Unreadable(path, syscall.EISDIR)
	}
	return read(file, info.Size())
}

// Parse is [ReadFile] for a file's bytes.
func Parse(data []byte) ([]Entry, error) { return read(bytes.NewReader(data), int64(len(data))) }

// read takes the size that is known beforehand, which for a pipe is 0.
func read(r io.Reader, size int64) ([]Entry, error) {
	if size > MaxBytes {
		return nil, tooLarge()
	}
	limited := &io.LimitedReader{R: r, N: MaxBytes + 1}
	var entries []Entry
	for v, err := range jsontree.Items(text.FromStream(limited), "/log/entries") {
		switch {
		case limited.N == 0:
			return nil, tooLarge()
		case errors.Is(err, jsontree.ErrNoList):
			return nil, notARecording("it has no log.entries")
		case err != nil:
			return nil, notARecording(err.Error())
		case len(entries) == maxEntries:
			return nil, types.Errorf(types.DataInvalid, "the recording has more than %d requests", maxEntries).
				Fix(recordLess)
		}
		entries = append(entries, entry(v))
	}
	return entries, nil
}

func tooLarge() error {
	return types.Errorf(types.DataInvalid, "the recording is larger than %d MiB", MaxBytes>>20).Fix(recordLess)
}

func notARecording(why string) error {
	return types.Errorf(types.DataInvalid, "the file is not a HAR recording: %s", why).Fix(exportAgain)
}

func entry(v jsontree.Value) Entry {
	started, _ := time.Parse(time.RFC3339, field(v, "startedDateTime"))
	return Entry{
		Started: started, Kind: strings.ToLower(field(v, "_resourceType")),
		Request: request(child(v, "request")), Response: response(child(v, "response")),
	}
}

func request(v jsontree.Value) Request {
	r := Request{Method: strings.ToUpper(field(v, "method")), URL: field(v, "url"), Header: header(v)}
	posted := child(v, "postData")
	r.Body = body(posted, r.Header)
	for _, p := range list(posted, "params") {
		r.Params = append(r.Params, Param{field(p, "name"), field(p, "value"), field(p, "fileName")})
	}
	if cookies := cookies(v); cookies != nil && r.Header.Get("Cookie") == "" {
		r.Header.Set("Cookie", strings.Join(cookies, "; "))
	}
	return r
}

func response(v jsontree.Value) Response {
	r := Response{Header: header(v)}
	r.Status, _ = strconv.Atoi(field(v, "status"))
	r.Body = body(child(v, "content"), r.Header)
	if cookies := cookies(v); cookies != nil && r.Header.Get("Set-Cookie") == "" {
		r.Header["Set-Cookie"] = cookies
	}
	if to := field(v, "redirectURL"); to != "" && r.Header.Get("Location") == "" {
		r.Header.Set("Location", to)
	}
	return r
}

func header(message jsontree.Value) http.Header {
	h := http.Header{}
	for _, line := range list(message, "headers") {
		if name := field(line, "name"); name != "" && name[0] != ':' { // HTTP/2's :path is no header
			for value := range strings.SplitSeq(field(line, "value"), "\n") { // Firefox joins repeated headers so
				h.Add(shared(http.CanonicalHeaderKey(name)), shared(value))
			}
		}
	}
	return h
}

// shared returns one copy of a text that most requests repeat.
func shared(s string) string { return unique.Make(s).Value() }

func cookies(message jsontree.Value) []string {
	var pairs []string
	for _, c := range list(message, "cookies") {
		pairs = append(pairs, field(c, "name")+"="+field(c, "value"))
	}
	return pairs
}

func body(v jsontree.Value, h http.Header) Body {
	b := Body{Type: cmp.Or(h.Get("Content-Type"), field(v, "mimeType"))}
	written := field(v, "text")
	if written == "" {
		return b
	}
	if strings.EqualFold(field(v, "encoding"), "base64") {
		if decoded, err := base64.StdEncoding.DecodeString(written); err == nil {
			b.Data = decoded
			return b
		}
	}
	b.Data = []byte(written)
	return b
}

func child(v jsontree.Value, key string) jsontree.Value {
	found, _ := jsontree.Child(v, key)
	return found
}

func field(v jsontree.Value, key string) string { return jsontree.Text(child(v, key)) }

func list(v jsontree.Value, key string) jsontree.Array {
	items, _ := child(v, key).(jsontree.Array)
	return items
}
