// Package har reads and writes browser recordings in the HTTP Archive format.
//
// A recording is a list of [Entry] values, which hold the part of the format
// that itda uses. [ReadFile] reads what browsers and proxies export, and [Encode]
// writes a file that their tools open.
package har

import (
	"net/http"
	"strings"
	"time"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 256 << 20

// An Entry is one request and its answer.
type Entry struct {
	Started  time.Time
	Kind     string // the browser's resource type in lower case (document, xhr, fetch, image…), if known
	Request  Request
	Response Response
}

// A Request is what the browser sent.
type Request struct {
	Method string
	URL    string
	Header http.Header // cookies included
	Body   Body
	Params []Param // a form's fields, where the tool kept them apart from the body
}

// A Response is what the site answered.
type Response struct {
	Status int // 0 if no answer came
	Header http.Header
	Body   Body
}

// A Body is the content of a request or an answer.
type Body struct {
	Type string // the Content-Type
	Data []byte // empty if the tool did not keep it; tools often turn text into UTF-8
}

// A Param is one field of a form.
type Param struct {
	Name, Value string
	FileName    string // set for a file
}

// MediaType returns b's type in lower case, without parameters.
func (b Body) MediaType() string {
	bare, _, _ := strings.Cut(b.Type, ";")
	return strings.ToLower(strings.TrimSpace(bare))
}
