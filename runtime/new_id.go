package runtime

import (
	"context"
	"net/url"
	"strings"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

// addNewID gives the result of a form that has made a record that record's id.
// A site answers a form with a page, so only where that is, or its list, can tell.
func (c *call) addNewID(ctx context.Context, before *observation, result *Result) {
	_, namesRecord := c.given.Get("id")
	data, isObject := result.Data.(jsontree.Object)
	if c.op.Form == nil || namesRecord || before == nil || !isObject && result.Data != nil {
		return
	}
	id := c.idInRedirect(data)
	if _, wasThere := before.ids[id]; id == "" || wasThere {
		id = c.idInList(ctx, before)
	}
	if id != "" {
		result.Data = data.With("id", jsontree.String(c.redactor.Text(id)))
	}
}

// idInRedirect returns the id in the address that the change led to, if that is
// like the links of the list's records, or "".
func (c *call) idInRedirect(data jsontree.Object) string {
	location, _ := data.Get("location")
	to, err := url.Parse(jsontree.Text(location))
	list := c.spec.Operation(c.op.Confirm.Read).Response
	if err != nil || list == nil || list.HTML == nil {
		return ""
	}
	for _, field := range list.HTML.Fields {
		if field.Name != "id" || field.Part == "" {
			continue
		}
		if id, ok := extract.PartOf(to, field, ""); ok && isNumber(id) {
			return id
		}
	}
	return ""
}

// isNumber tells an id from a word such as "new". A site may spell other ids in several ways.
func isNumber(s string) bool { return text.IsDigits(s) && s != "0" }

// idInList returns the id of the one record with the change's subject that the list has gained, or "".
func (c *call) idInList(ctx context.Context, before *observation) string {
	if len(before.ids) < len(before.values) { // its records have none
		return ""
	}
	after := c.observe(ctx)
	if after == nil {
		return ""
	}
	var gained []string
	for id, value := range after.ids {
		if _, wasThere := before.ids[id]; !wasThere && wording(value) == wording(c.subject()) {
			gained = append(gained, id)
		}
	}
	if len(gained) != 1 {
		return ""
	}
	return gained[0]
}

// idsBeside returns the values that pointer visits in a list, by their records' ids.
func idsBeside(data jsontree.Value, pointer string) map[string]string {
	list, field, _ := strings.Cut(pointer, "/*")
	ids := map[string]string{}
	for _, record := range jsontree.FindAll(data, list+"/*") {
		id, _ := jsontree.Find(record, "/id")
		value, _ := jsontree.Find(record, field)
		if id != nil {
			ids[jsontree.Text(id)] = oneLine(value)
		}
	}
	return ids
}
