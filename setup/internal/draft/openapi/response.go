package openapi

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	maxSampleLevel = 3
	maxSampleSize  = 400 // properties
	maxRecordSize  = 5000
	maxMediaTypes  = 20
)

// answer returns the one response that [drafter.operation] kept.
func (a *action) answer() (status string, response *openapi3.Response) {
	for status, ref := range a.written.Responses.Map() {
		return status, ref.Value
	}
	return "", &openapi3.Response{}
}

func (a *action) addResponse() error {
	status, response := a.answer()
	if status == "default" && a.looksLikeError(response) {
		response.Content = nil
	}
	mediaType, s := a.prefer(response.Content)
	undescribed := s.kind == "" && (mediaType == "" || isJSON(mediaType))
	r := &spec.Response{Format: spec.FormatJSON}
	a.op.Response = r
	switch {
	case a.op.Method == "HEAD" || status == "204":
		r.Format = spec.FormatEmpty
	case mediaType == "text/event-stream":
		return errors.New("it answers with a stream of events")
	case isJSONLines(mediaType):
		r.Format = spec.FormatJSONLines
		a.accept(mediaType)
	case s.kind == "file" && !strings.HasPrefix(mediaType, "text/plain") || undescribed && a.looksLikeDownload(status):
		r.Format, r.MediaTypes = spec.FormatFile, fileTypes(response.Content)
	case undescribed || isJSON(mediaType):
		if (mediaType != jsonType || len(response.Content) > 1) && strings.HasSuffix(mediaType, "json") {
			a.accept(mediaType)
		}
		draft.Paginate(&a.op, a.answerSample(false), slices.Sorted(maps.Keys(response.Headers)))
		r.RequiredPointers = a.checks()
	case strings.HasSuffix(mediaType, "/xml") || strings.HasSuffix(mediaType, "+xml") && !strings.HasPrefix(mediaType, "image/"):
		r.Format = spec.FormatXML
		a.accept(mediaType)
	case strings.HasPrefix(mediaType, "text/"):
		r.Format = spec.FormatText
		a.accept(mediaType)
	default:
		r.Format, r.MediaTypes = spec.FormatFile, fileTypes(response.Content)
	}
	return nil
}

// accept asks for mediaType, since a server that has several may answer */* with another.
func (a *action) accept(mediaType string) {
	if !strings.Contains(mediaType, "*") && mediaType != "text/plain" {
		a.op.Headers = append(a.op.Headers, spec.Pair{Name: "Accept", Value: mediaType})
	}
}

// looksLikeError tells whether a lone default response describes failures, as it often does.
func (a *action) looksLikeError(response *openapi3.Response) bool {
	_, s := a.prefer(response.Content)
	return slices.ContainsFunc(s.properties, func(p property) bool {
		return p.name == "message" || strings.HasPrefix(p.name, "error")
	})
}

func (a *action) looksLikeDownload(status string) bool {
	last := path.Base(a.op.Path)
	return strings.HasPrefix(status, "3") || slices.Contains([]string{"raw", "download", "archive"}, last) ||
		slices.Contains(strings.Fields(".zip .gz .tgz .tar .pdf .png .jpg .csv .xlsx"), path.Ext(last))
}

// fileTypes lists content's media types. A document that says only "bytes"
// leaves the server free to name the real type.
func fileTypes(content openapi3.Content) []string {
	var all []string
	for written := range content {
		t := bare(written)
		if t == bytesType || isJSON(t) || !strings.Contains(t, "/") {
			return []string{"*/*"}
		}
		all = append(all, t)
	}
	if slices.Sort(all); all == nil || len(all) > maxMediaTypes {
		return []string{"*/*"}
	}
	return slices.Compact(all)
}

// checks returns pointers to required fields, unless a good answer might lack them.
func (a *action) checks() []string {
	selectsFields := slices.ContainsFunc(a.op.Query, func(in spec.Input) bool {
		return slices.ContainsFunc(text.Words(in.WireName()), func(word string) bool {
			return word == "fields" || word == "select"
		})
	})
	// Generators often describe a list by one of its records.
	summary := strings.ToLower(a.written.Summary + " " + a.written.Description)
	saysList := a.op.Pagination != nil || strings.HasPrefix(strings.TrimSpace(summary), "list ") || strings.Contains(summary, " list of ")
	if selectsFields || saysList && !shape.IsList(a.answerSample(false)) {
		return nil
	}
	return draft.Checks(a.answerSample(true))
}

// answerSample returns a value with the keys and kinds of the answer: all that it
// may have, or only those that it is certain to.
func (a *action) answerSample(certain bool) jsontree.Value {
	return a.sampleWithin(maxSampleSize, certain)
}

// recordSample is a sample of the answer with room for all the fields of a large record.
func (a *action) recordSample() jsontree.Value { return a.sampleWithin(maxRecordSize, false) }

func (a *action) sampleWithin(budget int, certain bool) jsontree.Value {
	_, response := a.answer()
	_, s := a.prefer(response.Content)
	return a.sample(s, certain, 0, &budget)
}

func (doc *document) sample(s *schema, certain bool, level int, budget *int) jsontree.Value {
	switch s.kind {
	case "integer", "number":
		return jsontree.Int(0)
	case "boolean":
		return jsontree.Bool(false)
	case "string":
		return jsontree.String("")
	case "array":
		if level >= maxSampleLevel {
			return jsontree.Array{}
		}
		return jsontree.Array{doc.sample(doc.schema(s.items), certain, level+1, budget)}
	case "object":
		object := jsontree.Object{}
		for _, p := range s.properties {
			if level >= maxSampleLevel || certain && !s.required[p.name] || *budget < 0 && level > 0 {
				continue
			}
			if value := doc.schema(p.ref); !value.writeOnly && (!certain || !value.nullable) {
				*budget--
				object = append(object, jsontree.Member{Key: p.name, Value: doc.sample(value, certain, level+1, budget)})
			}
		}
		return object
	}
	return nil
}
