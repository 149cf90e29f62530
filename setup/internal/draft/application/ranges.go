package application

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

var firstRange = text.Pattern(`^\[0, ?(\d{1,4})\]$`)

// pageByRange declares the paging of a list that is asked for its first and last
// record: range=[0,9], or _start=0&_end=10.
func (d *drafter) pageByRange(k *kind) {
	list := d.Spec.Operation(k.list)
	if list.Pagination != nil {
		return
	}
	sent := valuesOf(list, k.List.request)
	find := func(key string) (*spec.Input, string) {
		i := slices.IndexFunc(list.Query, func(in spec.Input) bool { return strings.TrimPrefix(in.WireName(), "_") == key })
		if i < 0 {
			return nil, ""
		}
		value, _ := sent.Get(list.Query[i].Name)
		return &list.Query[i], spell(value)
	}
	fix := func(in *spec.Input, template string) {
		*in = spec.Input{Name: in.Name, Wire: in.Wire, Const: jsontree.String(template)}
	}
	both, span := find("range")
	start, from := find("start")
	end, to := find("end")
	if last := firstRange().FindStringSubmatch(span); last != nil {
		offset := spec.Input{Name: namesOf(list).Input("offset").Name, Type: spec.Int, Default: jsontree.Int(0)}
		fix(both, fmt.Sprintf("[{{%s}},{{%[1]s+%s}}]", offset.Name, last[1]))
		pageByParam(list, offset)
	} else if size, _ := strconv.Atoi(to); from == "0" && size > 0 {
		start.Type, start.Required, start.Desc, start.Default = spec.Int, false, "", jsontree.Int(0)
		fix(end, fmt.Sprintf("{{%s+%d}}", start.Name, size))
		list.Pagination = &spec.Pagination{Style: spec.StyleOffset, Send: spec.Send{Query: start.Name}}
	}
}
