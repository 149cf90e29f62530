package outcome

import (
	"bytes"
	"encoding/xml"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page/notice"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// The answers here came with status 200, and are no page. Many APIs refuse so.

// These are keys with their words run together.
var (
	isErrorKey = text.Set(`error errors err errno errorcode errcode errormessage errormessages errormsg errmsg
		haserror haserrors iserror fault`)
	isSuccessKey  = text.Set(`ok success issuccess successful succeeded`)
	isStatusKey   = text.Set(`status result code statuscode`)
	isEnvelopeKey = text.Set(`data result results response`)
)

var (
	isNoError       = text.Set(`false [] {} ok success none null`)
	failureStatuses = words.NewList(`error fail failed failure ko`)
)

// JudgeJSON reads an answer that is JSON.
func (c Change) JudgeJSON(answer jsontree.Value) Verdict {
	if answer == jsontree.Bool(false) {
		return doubt("it answered false", "")
	}
	object, _ := answer.(jsontree.Object)
	if isRecord(object) {
		return Verdict{}
	}
	for _, m := range c.lessEchoes(object) {
		switch value := jsontree.Text(m.Value); {
		case isSuccessKey(text.Fold(m.Key)) && value == "true":
			return Verdict{}
		case isSuccessKey(text.Fold(m.Key)) && value == "false":
			return Verdict{Kind: Refused, Why: "the site answered that the change failed", Said: InJSON(answer)}
		}
	}
	if c.reportsFailure(answer, maxEnvelopes) {
		return doubt("its answer reports an error", InJSON(answer))
	}
	return Verdict{}
}

// isRecord reports whether object is a record, whose "error" or "status" is its
// own data. The id of a remote call makes none.
func isRecord(object jsontree.Object) bool {
	_, hasID := object.Get("id")
	_, isRemoteCall := object.Get("jsonrpc")
	return hasID && !isRemoteCall
}

func (c Change) lessEchoes(object jsontree.Object) jsontree.Object {
	return slices.DeleteFunc(slices.Clone(object), func(m jsontree.Member) bool { return c.wasSent(m.Key) })
}

// maxEnvelopes is how deep a failure is looked for, as in {"results": [{"error": …}]}.
const maxEnvelopes = 2

func (c Change) reportsFailure(answer jsontree.Value, envelopes int) bool {
	isWithin := func(inner jsontree.Value) bool { return envelopes > 0 && c.reportsFailure(inner, envelopes-1) }
	switch answer := answer.(type) {
	case jsontree.Array:
		return slices.ContainsFunc(answer, isWithin)
	case jsontree.Object:
		return !isRecord(answer) && slices.ContainsFunc(c.lessEchoes(answer), func(m jsontree.Member) bool {
			return SaysFailure(m) || isEnvelopeKey(text.Fold(m.Key)) && isWithin(m.Value)
		})
	}
	return false
}

// SaysFailure reports whether m, a member of a whole answer, tells of a failure.
func SaysFailure(m jsontree.Member) bool {
	switch key, value := text.Fold(m.Key), jsontree.Text(m.Value); {
	case isErrorKey(key):
		return namesError(value)
	case isSuccessKey(key):
		return value == "false"
	case key == "result": // as a number, it may be the new record's id
		return jsontree.Kind(m.Value) == "string" && words.Of(value).Is(failureStatuses)
	case isStatusKey(key):
		return isFailedStatus(value)
	}
	return false
}

// namesError leaves out the ways in which sites write that there is no error.
func namesError(value string) bool {
	return strings.Trim(value, "0") != "" && !isNoError(strings.ToLower(value))
}

func isFailedStatus(value string) bool {
	if status, err := strconv.Atoi(value); err == nil {
		return status >= http.StatusBadRequest && http.StatusText(status) != ""
	}
	return !strings.ContainsAny(value, "[{") && words.Of(value).Is(failureStatuses)
}

// JudgeText reads an answer that is XML or plain text, given as UTF-8.
func (c Change) JudgeText(answer []byte) Verdict {
	answer = bytes.TrimSpace(answer)
	if bytes.HasPrefix(answer, []byte("<")) {
		if complaint, found := errorInXML(answer); found {
			return doubt("its answer reports an error", complaint)
		}
	} else if len(answer) <= shortAnswer && c.saysFailure(string(answer)) {
		return doubt("its answer reports an error", string(answer))
	}
	return c.JudgeOther()
}

func (c Change) saysFailure(line string) bool {
	own := strings.Fields(string(c.ownWords(line)))
	if len(own) == 0 {
		return false
	}
	return words.Of(own[0]).Is(failureStatuses) || notice.Message{Text: line}.SaysFailure()
}

// How deep an element may be that speaks for the whole answer. A fault is within
// an envelope and a body.
const (
	maxErrorDepth = 2
	maxFaultDepth = 3
)

// errorInXML finds an element such as <error> near the root, and returns what it says.
func errorInXML(answer []byte) (complaint string, found bool) {
	decoder := xml.NewDecoder(bytes.NewReader(answer))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	for depth := 0; ; {
		token, err := decoder.Token()
		if err != nil {
			return "", false
		}
		switch element := token.(type) {
		case xml.EndElement:
			depth--
		case xml.StartElement:
			name := text.Fold(element.Name.Local)
			isNearRoot := depth < maxErrorDepth || name == "fault" && depth < maxFaultDepth
			if !isNearRoot || !isErrorKey(name) {
				depth++
			} else if said := textWithin(decoder); namesError(said) {
				return said, true
			}
		}
	}
}

// textWithin reads to the end of the element that decoder has just started.
func textWithin(decoder *xml.Decoder) string {
	var said []string
	for depth := 1; depth > 0; {
		token, err := decoder.Token()
		if err != nil {
			break
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		case xml.CharData:
			said = append(said, strings.Fields(string(token))...)
		}
	}
	return strings.Join(said, " ")
}
