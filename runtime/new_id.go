package runtime

import (
	"context"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
)

// addNewID gives the result of a form that has made a record that record's id.
// A site answers a form with a page, so only its list can tell.
func (c *call) addNewID(ctx context.Context, before *observation, result *Result) {
	_, namesRecord := c.given.Get("id")
	data, isObject := result.Data.(jsontree.Object)
	if c.op.Form == nil || namesRecord || before == nil || !isObject && result.Data != nil {
		return
	}
	if len(before.ids) < len(before.values) { // its records have none
		return
	}
	after := c.observe(ctx)
	if after == nil {
		return
	}
	var gained []string
	for id, value := range after.ids {
		if _, wasThere := before.ids[id]; !wasThere && wording(value) == wording(c.subject()) {
			gained = append(gained, id)
		}
	}
	if len(gained) == 1 {
		result.Data = data.With("id", jsontree.String(c.redactor.Text(gained[0])))
	}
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
