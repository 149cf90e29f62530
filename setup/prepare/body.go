package prepare

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/text"
)

var (
	saysRequest = text.Pattern(`(?i)\b(?:request|body|payload|send|takes|accepts|param)|요청`)
	saysAnswer  = text.Pattern(`(?i)\b(?:respon|answer|return|repl[iy]|result|output)|응답`)
	answerLine  = text.Pattern(`(?m)^\s*HTTP/[\d.]+ \d{3}`)
	formOption  = text.Pattern(`\s(?:-d|-F|--data[\w-]*|--form)\s+["']?([^\s{"']+=[^\s"']*)`)
)

// maxBodyDepth is how deep the fields of a body are named.
const maxBodyDepth = 3

// noteTopic notes whether a line of prose leads up to a request or to an answer.
func (p *prose) noteTopic(line string) {
	switch {
	case saysAnswer().MatchString(line):
		p.expectsBody = false
	case saysRequest().MatchString(line):
		p.expectsBody = true
	case methodFirst().MatchString(line):
		p.expectsBody = false
	}
}

// addSample takes in a JSON sample of the section's routes.
func (p *prose) addSample(sample jsontree.Value) {
	for _, m := range p.section {
		m.sample = sample
	}
	if p.expectsBody {
		p.addBody(fieldsOf(shape.Of(sample), "", maxBodyDepth))
	}
	p.expectsBody = false
}

func (p *prose) addBody(fields []string) {
	for _, m := range p.section {
		if m.method != "GET" && m.method != "HEAD" {
			m.body = first(appendNew(m.body, fields...), maxFields)
		}
	}
}

// fieldsSentIn returns the names in the body of a request that is written as a
// command or as HTTP.
func fieldsSentIn(code string) []string {
	if at := answerLine().FindStringIndex(code); at != nil {
		code = code[:at[0]]
	}
	if !curlData().MatchString(code) && !methodFirst().MatchString(code) {
		return nil
	}
	var fields []string
	for _, option := range formOption().FindAllStringSubmatch(code, maxFields) {
		fields = appendNew(fields, route.QueryKeys(option[1])...)
	}
	if fields != nil {
		return slices.DeleteFunc(fields, func(name string) bool { return !route.IsFieldName(name) })
	}
	code = strings.ReplaceAll(code, `\"`, `"`)
	start := startOfObject().FindStringIndex(code)
	if start == nil {
		return nil
	}
	var object json.RawMessage // whatever follows it
	if json.NewDecoder(strings.NewReader(code[start[0]:])).Decode(&object) != nil {
		return nil
	}
	body, _ := jsontree.Parse(object) // what is too deep has no fields
	return fieldsOf(shape.Of(body), "", maxBodyDepth)
}

var startOfObject = text.Pattern(`\{\s*"`)

// fieldsOf names the fields of a shape, with a dot between an object and its own.
func fieldsOf(v jsontree.Value, prefix string, depth int) []string {
	object, _ := v.(jsontree.Object)
	var fields []string
	for _, m := range object {
		if m.Key == shape.AnyKey {
			continue
		}
		var inner []string
		if depth > 1 {
			inner = fieldsOf(m.Value, prefix+m.Key+".", depth-1)
		}
		if inner == nil {
			inner = []string{prefix + m.Key}
		}
		fields = append(fields, inner...)
	}
	return fields
}
