package chrome

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/types/har"
)

// Entry returns a request that is paused at its answer, without that answer's body.
func Entry(paused *proto.FetchRequestPaused) har.Entry {
	sent, received := Header(paused.Request.Headers), AnswerHeader(paused)
	body, _ := PostData(paused.Request)
	entry := har.Entry{
		Started: time.Now(),
		Kind:    strings.ToLower(string(paused.ResourceType)),
		Request: har.Request{
			Method: paused.Request.Method, URL: paused.Request.URL, Header: sent,
			Body: har.Body{Type: sent.Get("Content-Type"), Data: body},
		},
		Response: har.Response{Header: received, Body: har.Body{Type: received.Get("Content-Type")}},
	}
	if paused.ResponseStatusCode != nil {
		entry.Response.Status = *paused.ResponseStatusCode
	}
	return entry
}

// IsWorthCopying leaves out redirects, files, answers past limit bytes, and
// streams, which may never end.
func IsWorthCopying(r har.Response, limit int) bool {
	kind := r.Body.MediaType()
	has := func(word string) bool { return strings.Contains(kind, word) }
	size, _ := strconv.Atoi(r.Header.Get("Content-Length"))
	return r.Status >= 200 && r.Status/100 != 3 && size <= limit &&
		!strings.HasPrefix(r.Header.Get("Content-Disposition"), "attachment") &&
		slices.ContainsFunc([]string{"text/", "json", "xml", "javascript"}, has) &&
		!slices.ContainsFunc([]string{"stream", "ndjson", "jsonl", "json-seq"}, has)
}

// AnswerBody returns the body of a paused answer, or nil if it cannot be had.
func AnswerBody(all Target, id proto.FetchRequestID) []byte {
	answer, err := proto.FetchGetResponseBody{RequestID: id}.Call(all)
	if err != nil {
		return nil
	}
	if !answer.Base64Encoded {
		return []byte(answer.Body)
	}
	body, _ := base64.StdEncoding.DecodeString(answer.Body)
	return body
}
