package extract

import (
	"bytes"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// guards are what sites put ahead of JSON so that it cannot run as a script.
var guards = []string{")]}',", ")]}'", "while(1);", "for(;;);"}

type parsed struct {
	value jsontree.Value
	err   error
}

// whole returns all the JSON that r's pointers start from: the payload that it
// names, or else the body.
func (a *Answer) whole(r *spec.Response) (jsontree.Value, error) {
	var prefix string
	if r != nil {
		if r.SSRJSON != "" {
			return a.Payload(r.SSRJSON)
		}
		prefix = r.StripPrefix
	}
	p, ok := a.trees[prefix]
	if !ok {
		body := a.body
		if kind := strings.ToLower(a.header.Get("Content-Type")); strings.Contains(kind, "charset=") && !strings.Contains(kind, "utf-8") {
			body = page.Decode(body, kind) // old sites send JSON in their pages' encoding
		}
		p.value, p.err = parseJSON(body, prefix)
		a.trees[prefix] = p
	}
	return p.value, p.err
}

func parseJSON(body []byte, prefix string) (jsontree.Value, error) {
	body = bytes.TrimSpace(text.FromFile(body))
	body = bytes.TrimPrefix(body, bytes.TrimSpace([]byte(prefix)))
	for _, guard := range guards {
		body = bytes.TrimPrefix(body, []byte(guard))
	}
	v, err := jsontree.Parse(body)
	switch {
	case jsontree.IsTooLarge(err):
		return nil, tooLarge("the answer's %w", err)
	case err != nil:
		return nil, mismatch("the answer is not valid JSON: %w", err)
	}
	return v, nil
}

func (a *Answer) jsonData(w Want) (jsontree.Value, error) {
	r := w.Response
	whole, err := a.whole(r)
	if err != nil {
		return nil, err
	}
	data, ok := jsontree.Find(whole, r.ExtractPointer)
	if !ok {
		return nil, mismatch("the answer has nothing at %s", r.ExtractPointer)
	}
	for _, pointer := range r.RequiredPointers {
		if !holds(data, pointer) {
			return nil, mismatch("the answer has nothing at %s", r.ExtractPointer+pointer)
		}
	}
	// Markers go after the checks, which may require them.
	for _, pointer := range w.Omit {
		whole = jsontree.Remove(whole, pointer)
	}
	data, _ = jsontree.Find(whole, r.ExtractPointer)
	if w.Model == nil {
		return data, nil
	}
	return applyModel(w.Model, data)
}

// holds reports whether pointer leads to a value, or into an empty list.
func holds(v jsontree.Value, pointer string) bool {
	for _, key := range jsontree.Split(pointer) {
		if list, ok := v.(jsontree.Array); ok && len(list) == 0 {
			return jsontree.IsNumber(key)
		}
		var ok bool
		if v, ok = jsontree.Child(v, key); !ok {
			return false
		}
	}
	return true
}

// HasQueryErrors reports whether the answer is JSON with a non-empty "errors"
// list, which is how GraphQL fails.
func (a *Answer) HasQueryErrors() bool {
	whole, _ := a.whole(nil)
	found, _ := jsontree.Find(whole, "/errors")
	list, _ := found.(jsontree.Array)
	return len(list) > 0
}

// JSON returns the whole answer, or the embedded data that r names, if it is JSON.
func (a *Answer) JSON(r *spec.Response) (jsontree.Value, bool) {
	v, err := a.whole(r)
	return v, err == nil
}
