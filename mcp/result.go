package mcp

import (
	"encoding/json"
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
	maxResult = 24_000 // bytes of text
	maxJSON   = maxResult - len(runtime.Note+"\n")
	maxData   = maxJSON - 900 // the rest of a call's envelope is never longer
)

func success(outcome any) *sdk.CallToolResult {
	called, ok := outcome.(*runtime.Result)
	if !ok {
		return report(outcome)
	}
	envelope, err := jsontree.Marshal(called)
	if err != nil {
		return failure(err)
	}
	result := resultOf(envelope)
	if called.File != nil {
		result.Content = append(result.Content, link(called.File))
	}
	return result
}

func failure(err error) *sdk.CallToolResult { return report(types.AsError(err)) }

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
	envelope = envelope.With("untrusted", jsontree.Bool(true)).With("note", jsontree.String(runtime.Note))
	for size(envelope) > maxJSON {
		envelope = envelope.With("truncated", jsontree.Bool(true))
		envelope = shorten(envelope, size(envelope)-maxJSON).(jsontree.Object)
	}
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

// shorten takes up to excess bytes, and at least one, off the end of v's largest
// part. No part loses more than half, so that the next largest gets its turn.
func shorten(v jsontree.Value, excess int) jsontree.Value {
	whole := size(v)
	excess = min(excess, whole/2)
	switch v := v.(type) {
	case jsontree.String:
		return jsontree.String(strings.ToValidUTF8(string(v[:max(len(v)-excess, len(v)/2)]), ""))
	case jsontree.Array:
		for i, item := range v {
			if size(item) > whole/2 {
				v[i] = shorten(item, excess)
				return v
			}
		}
		for ; excess > 0 && len(v) > 0; v = v[:len(v)-1] {
			excess -= size(v[len(v)-1]) + len(",")
		}
		return v
	case jsontree.Object:
		for i, m := range v {
			if size(m.Value) > whole/8 && !slices.ContainsFunc(v, func(other jsontree.Member) bool { return size(other.Value) > size(m.Value) }) {
				v[i].Value = shorten(m.Value, excess)
				return v
			}
		}
		return v[:len(v)/2]
	}
	return jsontree.Number("0")
}

func size(v jsontree.Value) int { return len(jsontree.Encode(v)) }

func link(file *runtime.File) *sdk.ResourceLink {
	// A Windows path starts with its drive, and a URL's with a slash.
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file.Path), "/")}
	return &sdk.ResourceLink{URI: uri.String(), Name: filepath.Base(file.Path), MIMEType: file.MediaType, Size: &file.Bytes}
}
