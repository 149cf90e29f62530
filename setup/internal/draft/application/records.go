package application

import (
	"bytes"
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// maxGuesses is how many reads of a record are tried that the application has not made.
const maxGuesses = 8

// findRecordReads finds the read of one record for each list. An application often
// shows a record with no further call, though its API has one.
func (d *drafter) findRecordReads(lists []listing) {
	for _, k := range d.kinds {
		d.findShowingRead(k)
		// An answer may wrap its list in a way that only the screen has shown.
		list := d.Spec.Operation(k.list)
		if !slices.ContainsFunc(lists, func(l listing) bool { return l.read == k.list }) && len(k.needs) == 0 {
			lists = append(lists, listing{k.list, list.Path, k.List.Records})
		}
	}
	kindOf := func(l listing) *kind { return d.kindWhere(func(k *kind) bool { return k.list == l.read }) }
	isUnshown := func(l listing) int {
		if kindOf(l) == nil {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(lists, func(a, b listing) int { return isUnshown(a) - isUnshown(b) })
	end := d.tries + maxGuesses
	for _, l := range lists {
		k := cmp.Or(kindOf(l), &kind{})
		i := slices.IndexFunc(l.records, func(record jsontree.Value) bool { return !IsUnread(record) })
		if i < 0 || k.Noun != "" {
			continue
		}
		record := l.records[i]
		if k.opened != nil {
			record = k.opened.fields()
		}
		places := placesOfRecord(l.at)
		if kindOf(l) == nil {
			places = places[:min(len(places), 1)]
		}
		for _, at := range places {
			if read := d.Spec.Operation(l.read); k.get == "" && d.tries < end && read != nil && !isGraphQL(read) {
				k.get, k.ids = d.guess(*read, at, record)
			}
		}
	}
}

func isGraphQL(op *spec.Operation) bool {
	_, document := op.Input("query")
	return op.Body != nil && document != nil && document.Const != nil
}

func (r *Record) fields() jsontree.Value { return r.List.Records[r.Index] }

// findShowingRead looks for the call with which the application showed the record that was opened.
func (d *drafter) findShowingRead(k *kind) {
	if k.opened == nil {
		return
	}
	record, most := k.opened.fields(), 0
	ownKey := idKey(record, k.one)
	id, _ := jsontree.Child(record, ownKey)
	for _, call := range d.evidence.Calls[k.opened.FirstCall:k.opened.EndCall] {
		op, answer := d.actionOf(call.Request), answerOf(call)
		texts := textsIn(answer)
		// A record without a name of its own is opened by a link such as "View".
		showsIt := slices.Contains(texts, k.opened.Title) || id != nil && isRecordWith(answer, ownKey, id)
		if op == nil || !isJSONRead(op) || d.kindListedBy(op) != nil || !showsIt {
			continue
		}
		ids := slices.DeleteFunc(valuesOf(op, call.Request), func(m jsontree.Member) bool {
			place, in := op.Input(m.Key)
			return !in.Required && place != spec.InPath
		})
		own := -1 // the last, since those of its owners come first
		for i, m := range ids {
			if keyOf(record, m.Value) != "" {
				own = i
			}
		}
		if _, isList := answer.(jsontree.Array); own >= 0 && !isList && len(texts) > most {
			ids = slices.DeleteFunc(ids, func(id jsontree.Member) bool { return presetShared(op, id, k.List) })
			k.get, k.ids, most = op.Name, ids, len(texts)
			for _, id := range ids {
				if key := cmp.Or(keyOf(record, id.Value), memberWith(record, id.Value)); key != "" {
					_, in := op.Input(id.Key)
					in.Desc = idDesc(key, k.one)
				}
			}
		}
	}
	if k.get != "" {
		d.dropTwinsOf(k.get)
	}
}

// presetShared makes sent the default of its input, if it is no id and each of
// list's records has it, as they do the name of their type.
func presetShared(read *spec.Operation, sent jsontree.Member, list List) bool {
	differs := func(r jsontree.Value) bool { return memberWith(r, sent.Value) == "" || keyOf(r, sent.Value) != "" }
	if len(list.Records) < 2 || slices.ContainsFunc(list.Records, differs) {
		return false
	}
	_, in := read.Input(sent.Key)
	in.Required, in.Default = false, typed(in, sent.Value)
	return true
}

// memberWith returns the first key of record that has value, or "".
func memberWith(record, value jsontree.Value) string {
	fields, _ := record.(jsontree.Object)
	if i := slices.IndexFunc(fields, func(m jsontree.Member) bool { return isSame(m.Value, value) }); i >= 0 {
		return fields[i].Key
	}
	return ""
}

// dropTwinsOf takes out the reads that were answered just as the one called name was,
// as that of a record's form often is.
func (d *drafter) dropTwinsOf(name string) {
	answer := d.Samples[name][0].Response.Body.Data
	d.drop(func(op spec.Operation) bool {
		samples := d.Samples[op.Name]
		isKept := d.kindWhere(func(k *kind) bool { return k.get == op.Name || k.list == op.Name }) != nil
		return !isKept && len(samples) > 0 && bytes.Equal(samples[0].Response.Body.Data, answer)
	})
}

func idDesc(key, noun string) string { return "The " + key + " of a listed " + cmp.Or(noun, "record") }

// placesOfRecord returns where an API usually has the records that it lists at a path.
func placesOfRecord(list string) []string {
	at, hasSlash := strings.CutSuffix(list, "/")
	if last := path.Base(at); draft.SaysRead(last) || strings.HasPrefix(last, "_") { // /runs/search, /runs/_all
		at = path.Dir(at)
	}
	if noun := draft.ID(path.Base(at)); path.Ext(at) != "" || noun == "" || noun == "actions" {
		return nil
	}
	if hasSlash {
		return []string{at + "/{id}/", at + "/{id}"}
	}
	return slices.Compact([]string{at + "/{id}", path.Join(path.Dir(at), text.Singular(path.Base(at))) + "/{id}"})
}

// guess adds the read of one record at a path, if the site answers it with record.
// It is sent as list is. It returns the read's name, and its inputs for record.
func (d *drafter) guess(list spec.Operation, at string, record jsontree.Value) (string, jsontree.Object) {
	before, _, _ := strings.Cut(at, "/{id}")
	noun := text.Singular(draft.ID(path.Base(before)))
	key := idKey(record, noun)
	id, _ := jsontree.Child(record, key)
	if key == "" || jsontree.Text(id) == "" || redact.IsSecretName(key) {
		return "", nil
	}
	name := draft.ID("get " + noun)
	read := spec.Operation{
		Name: name, Desc: draft.Phrase(name), Method: http.MethodGet, Effect: types.Read,
		BaseURL: list.BaseURL, Path: at,
		Params: append(placesIn(list, at), spec.Input{Name: "id", Required: true, Desc: idDesc(key, noun)}),
		Auth:   list.Auth, Preflight: list.Preflight, Headers: list.Headers,
		Response: &spec.Response{Format: spec.FormatJSON},
		Evidence: "it answered with a record that " + list.Method + " " + list.Path + " lists",
	}
	endpoint := draft.Endpoint(d.Spec, &read)
	isThere := func(op spec.Operation) bool { return draft.Endpoint(d.Spec, &op) == endpoint }
	if slices.ContainsFunc(d.Spec.Operations, isThere) {
		return "", nil
	}
	ids := jsontree.Object{{Key: "id", Value: jsontree.String(jsontree.Text(id))}}
	if !isRecordWith(d.try(read, ids), key, id) {
		return "", nil
	}
	return d.Add(read), ids
}

// placesIn returns the inputs of list that the path at has too.
func placesIn(list spec.Operation, at string) []spec.Input {
	return slices.DeleteFunc(slices.Clone(list.Params), func(in spec.Input) bool { return !strings.Contains(at, "{"+in.Name+"}") })
}

// idKey returns the key that says which record one is, or "".
func idKey(record jsontree.Value, noun string) string {
	fields, _ := record.(jsontree.Object)
	for _, wanted := range []string{"id", draft.ID(noun + " id"), "pk", "uuid", "uid", "key", "slug", "username", "login", "name"} {
		for _, m := range fields {
			if kind := jsontree.Kind(m.Value); draft.ID(m.Key) == wanted && kind != "object" && kind != "array" {
				return m.Key
			}
		}
	}
	return ""
}

// isRecordWith reports whether data is the record that has id under key, bare or wrapped.
func isRecordWith(data jsontree.Value, key string, id jsontree.Value) bool {
	isRecord := func(v jsontree.Value) bool {
		if items, _ := v.(jsontree.Array); len(items) == 1 {
			v = items[0]
		}
		own, _ := jsontree.Child(v, key)
		return isSame(own, id)
	}
	object, _ := data.(jsontree.Object)
	return isRecord(object) || slices.ContainsFunc(object, func(m jsontree.Member) bool { return isRecord(m.Value) })
}
