package mcp

import (
	"encoding/json"
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

const (
	maxResult = 24_000           // bytes of text
	maxData   = maxResult - 1000 // the note and the rest of the envelope are never longer
)

// linksSince is the first protocol with resource links. An older client refuses a result that has one.
const linksSince = "2025-06-18"

func success(outcome any, protocol string) *sdk.CallToolResult {
	called, ok := outcome.(*runtime.Result)
	if !ok {
		return report(outcome)
	}
	envelope, err := jsontree.Marshal(called)
	if err != nil {
		return failure(err)
	}
	result := resultOf(envelope)
	if called.File != nil && protocol >= linksSince {
		result.Content = append(result.Content, link(called.File))
	}
	return result
}

func failure(err error) *sdk.CallToolResult {
	e := *types.AsError(err)
	e.Remedy = forAgent(e.Remedy, e.Steps)
	if advised, ok := errors.AsType[advisedError](err); ok {
		return report(advisedError{&e, advised.Feedback})
	}
	return report(&e)
}

// report puts what a fixed tool returns, or an error, in a call's envelope.
func report(outcome any) *sdk.CallToolResult {
	tree, err := jsontree.From(outcome)
	if err != nil {
		return failure(err)
	}
	envelope, _ := tree.(jsontree.Object)
	if _, ok := envelope.Get("status"); !ok {
		envelope = slices.Insert(envelope, 0, jsontree.Member{Key: "status", Value: jsontree.String(types.OK)})
	}
	for size(envelope) > maxData {
		envelope = shorten(envelope, size(envelope)-maxData).(jsontree.Object).With("truncated", jsontree.Bool(true))
	}
	envelope = envelope.With("untrusted", jsontree.Bool(true)).With("note", jsontree.String(runtime.Note))
	result := resultOf(jsontree.Encode(envelope))
	_, result.IsError = outcome.(error)
	return result
}

func resultOf(envelope []byte) *sdk.CallToolResult {
	return &sdk.CallToolResult{
		Content:           []sdk.Content{&sdk.TextContent{Text: runtime.Note + "\n" + string(envelope)}},
		StructuredContent: json.RawMessage(envelope),
	}
}

// shorten takes about excess bytes off the end of v's largest part. No part loses
// more than half at a time, so that the next largest gets its turn.
func shorten(v jsontree.Value, excess int) jsontree.Value {
	whole := size(v)
	excess = min(excess, whole/2)
	switch v := v.(type) {
	case jsontree.String:
		return jsontree.String(strings.ToValidUTF8(string(v[:max(len(v)-excess, len(v)/2)]), ""))
	case jsontree.Array:
		if i := slices.IndexFunc(v, func(item jsontree.Value) bool { return size(item) > whole/2 }); i >= 0 {
			v[i] = shorten(v[i], excess)
			return v
		}
		for ; excess > 0 && len(v) > 0; v = v[:len(v)-1] {
			excess -= size(v[len(v)-1]) + len(",")
		}
		return v
	case jsontree.Object:
		var largest *jsontree.Value
		most := whole / 8 // below that, it is large by the number of its keys
		for i, m := range v {
			if n := size(m.Value); n > most {
				largest, most = &v[i].Value, n
			}
		}
		if largest == nil {
			return v[:len(v)/2]
		}
		*largest = shorten(*largest, excess)
		return v
	}
	return nil
}

func size(v jsontree.Value) int { return len(jsontree.Encode(v)) }

func link(file *runtime.File) *sdk.ResourceLink {
	// A Windows path starts with its drive, and a URL's with a slash.
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file.Path), "/")}
	return &sdk.ResourceLink{
		URI:      uri.String(),
		Name:     filepath.Base(file.Path),
		MIMEType: file.MediaType,
		Size:     &file.Bytes,
	}
}
