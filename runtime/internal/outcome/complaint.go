package outcome

import (
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/notice"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// maxParts is how many messages of one answer are read.
const maxParts = 50

var (
	// Keys that error answers have whatever they are about. Their values speak for themselves.
	isGeneralKey = text.Set(`message messages msg title detail details error errors errormessage errormessages
		errordescription description info reason code data params nonfielderrors`)
	// Keys whose values tell a caller nothing to correct.
	isNoiseKey = text.Set(`status type url documentationurl docref instance path timestamp trace stack stacktrace
		exception requestid traceid servedby ok success input`)

	conflictWords = words.NewList(`*conflict* stale another_user someone_else somebody_else has_been_modified
		was_modified modified_since has_been_changed version_must_be_incremented`)
	duplicateWords = words.NewList(`already duplicate* exists taken in_use`)
)

// InJSON returns the complaint in an error answer, such as "title: is too long".
func InJSON(answer jsontree.Value) string {
	var parts []string
	collect(answer, "", &parts)
	return joinComplaints(parts)
}

func collect(v jsontree.Value, label string, parts *[]string) {
	switch v := v.(type) {
	case jsontree.String:
		part := label + string(v)
		isAddress := strings.Contains(string(v), "://") && !strings.Contains(string(v), " ")
		if v != "" && !isAddress && len(*parts) < maxParts && !slices.Contains(*parts, part) {
			*parts = append(*parts, part)
		}
	case jsontree.Array:
		for _, item := range v {
			collect(item, label, parts)
		}
	case jsontree.Object:
		for _, m := range v {
			key := text.Fold(m.Key)
			isFieldCalledTitle := key == "title" && jsontree.Kind(m.Value) == "array"
			switch {
			case key == "" || isNoiseKey(key) && jsontree.Kind(m.Value) != "array":
			case isGeneralKey(key) && !isFieldCalledTitle:
				collect(m.Value, label, parts)
			default:
				collect(m.Value, m.Key+": ", parts)
			}
		}
	}
}

// InPage returns the complaint on a page. A form that is shown again names all
// its fields, so only its alerts count, or the text of a page that has little else.
func InPage(p *page.Page) string {
	alerts := notice.Alerts(p)
	errors := slices.DeleteFunc(slices.Clone(alerts), func(a notice.Alert) bool { return a.Kind != notice.Error })
	if len(errors) > 0 {
		return said(errors)
	}
	if len(alerts) > 0 {
		return said(alerts)
	}
	var lines []string
	for _, m := range notice.Messages(p) {
		lines = append(lines, m.Text)
	}
	if all := strings.Join(lines, " "); len(all) <= shortAnswer {
		return all
	}
	return ""
}

func said(alerts []notice.Alert) string {
	var parts []string
	for _, alert := range alerts {
		if alert.Field != "" {
			alert.Text = alert.Field + ": " + alert.Text
		}
		if !slices.Contains(parts, alert.Text) {
			parts = append(parts, alert.Text)
		}
	}
	return joinComplaints(parts)
}

// IsConflict reports whether a refusal says that someone else has changed the
// record. Sites also answer 409 for a name that is taken.
func IsConflict(status int, complaint string) bool {
	said := words.Of(complaint)
	return status == http.StatusPreconditionFailed ||
		(status == http.StatusConflict || said.Has(conflictWords)) && !said.Has(duplicateWords)
}

// Names reports whether a complaint mentions an input by one of its names.
func Names(complaint string, names ...string) bool {
	said := words.Of(complaint)
	return slices.ContainsFunc(names, func(name string) bool {
		name = strings.TrimRight(name, "[]")
		name = name[strings.LastIndexByte(name, '[')+1:] // issue[subject]
		return holds(said, words.Of(strings.TrimSuffix(strings.Join(text.Words(name), " "), " id")))
	})
}

// joinComplaints puts a semicolon only after those that are no sentence.
func joinComplaints(parts []string) string {
	return strings.ReplaceAll(strings.Join(parts, "; "), ".; ", ". ")
}
