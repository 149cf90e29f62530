package runtime

import (
	"context"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	maxLookupPages = 5
	maxListedNames = 400 // characters
)

// A namedID is one record of an input's names read.
type namedID struct {
	id   jsontree.Value
	name string
}

// lookUpIDs replaces each name that the caller gave with the id that it stands for.
func (c *call) lookUpIDs(ctx context.Context) error {
	for _, given := range c.given {
		_, in := c.op.Input(given.Key)
		if in == nil || !in.TakesNames() || given.Value == nil {
			continue
		}
		if c.redactor == nil { // an item of a batch is bound before it is run
			c.redactor = &redact.Redactor{}
		}
		ids, err := c.idsOf(ctx, in, given.Value)
		if err != nil {
			return c.forCaller(ctx, err)
		}
		c.given = c.given.With(in.Name, ids)
	}
	return nil
}

func (c *call) idsOf(ctx context.Context, in *spec.Input, given jsontree.Value) (jsontree.Value, error) {
	ids := jsontree.Array{}
	var known []namedID
	for _, item := range itemsOf(given) {
		value, err := in.Convert(item)
		if err == nil {
			ids = append(ids, itemsOf(value)...)
			continue
		}
		if known == nil {
			if known, err = c.readNames(ctx, in); err != nil {
				return nil, err
			}
		}
		if value, err = c.idFor(in, jsontree.Text(item), known); err != nil {
			return nil, err
		}
		ids = append(ids, value)
	}
	if in.List {
		return ids, nil
	}
	return ids[0], nil
}

// idFor returns the id of the one record that has name, in any letter case unless
// that makes it several.
func (c *call) idFor(in *spec.Input, name string, known []namedID) (jsontree.Value, error) {
	found := withName(known, func(has string) bool { return has == name })
	if found == nil {
		found = withName(known, func(has string) bool { return strings.EqualFold(has, strings.TrimSpace(name)) })
	}
	typed := text.Line(name, 80)
	switch {
	case found == nil:
		return nil, unknownName(in, typed, known)
	case len(found) > 1:
		return nil, types.Errorf(types.BadRequest, "the input %s is %q, which several records are called", in.Name, typed).
			Fix("give its id from %s", in.Names.Read)
	}
	id, err := spec.ConvertTo(in.Type, found[0].id)
	if err != nil {
		return nil, types.Errorf(types.ResponseMismatch, "the id that %s gives for %q %w", in.Names.Read, typed, err)
	}
	if c.lookedUp == nil {
		c.lookedUp = map[inputValue]string{}
	}
	c.lookedUp[inputValue{in.Name, jsontree.Text(id)}] = found[0].name
	return id, nil
}

func withName(known []namedID, fits func(string) bool) (found []namedID) {
	for _, record := range known {
		id := jsontree.Text(record.id)
		isRepeated := slices.ContainsFunc(found, func(f namedID) bool { return jsontree.Text(f.id) == id })
		if fits(record.name) && !isRepeated {
			found = append(found, record)
		}
	}
	return found
}

// unknownName lists the names as the site's own words, which an agent does not trust.
func unknownName(in *spec.Input, typed string, known []namedID) error {
	names := make([]string, len(known))
	for i, record := range known {
		names[i] = text.Visible(record.name)
	}
	err := types.Errorf(types.BadRequest, "the input %s is %q, which %s does not have", in.Name, typed, in.Names.Read).
		Fix("give a name or an id from %s", in.Names.Read)
	if in.Desc != "" {
		err.Fix("correct %s: %s", in.Name, in.Desc)
	}
	err.SiteMessage = text.Line(strings.Join(names, ", "), maxListedNames)
	return err
}

// readNames returns what in's names read has.
func (c *call) readNames(ctx context.Context, in *spec.Input) ([]namedID, error) {
	if err := c.signIn(ctx); err != nil { // so that a refusal is explained as the call's own would be
		return nil, err
	}
	record, err := c.recordFor(ctx, in.Names)
	if err != nil {
		return nil, err
	}
	args := namesArgs(in.Names, spec.Values{Op: c.op, Given: c.given}, record)
	op := c.spec.Operation(in.Names.Read)
	if _, err := op.Bind(args); err != nil {
		return nil, types.Errorf(types.BadRequest, "the input %s is no id, and to look it up as a name, %w", in.Name, err).
			Fix("give an id from %s, or the inputs that it needs", op.Name)
	}
	pages, err := c.readPages(ctx, op, args)
	known := []namedID{}
	for _, data := range pages {
		known = append(known, namedIDs(data, in.Names.ID, in.Names.Name)...)
	}
	return known, err
}

// readPages returns the redacted data of a list's first pages, which a batch reads once.
func (c *call) readPages(ctx context.Context, op *spec.Operation, args jsontree.Object) (jsontree.Array, error) {
	key := "pages of " + op.Name + string(jsontree.Encode(args))
	pages, hasRun := c.nameReads[key].(jsontree.Array)
	for goesOn := !hasRun; goesOn && len(pages) < maxLookupPages; {
		page, err := c.readFor(ctx, op.Name, args)
		if err != nil {
			return nil, err
		}
		pages = append(pages, c.redactor.JSON(page.Data))
		next := page.Next().Page
		if next == nil || op.Pagination == nil || op.Pagination.Style == spec.StyleCursor { // a link or a cursor is no argument
			break
		}
		args, err = next.Apply(op, args)
		goesOn = err == nil
	}
	if c.nameReads != nil {
		c.nameReads[key] = pages
	}
	return pages, nil
}

// recordFor returns the record being changed, if an argument of names points into it.
func (c *call) recordFor(ctx context.Context, names *spec.Names) (jsontree.Value, error) {
	if !slices.ContainsFunc(names.Args, func(arg spec.Pair) bool { return strings.HasPrefix(arg.Value, spec.FromCurrent) }) {
		return nil, nil
	}
	current := c.op.Current
	page, err := c.readFor(ctx, current.Read, spec.Values{Op: c.op, Given: c.given}.Args(current.Args))
	if err != nil {
		return nil, err
	}
	return page.Data, nil
}

func namesArgs(names *spec.Names, values spec.Values, record jsontree.Value) jsontree.Object {
	args := values.Args(names.Args)
	for _, arg := range names.Args {
		if pointer, ok := strings.CutPrefix(arg.Value, spec.FromCurrent); ok {
			args = args.With(arg.Name, valueAt(record, pointer))
		}
	}
	return args
}

// namedIDs pairs the ids and the names at two pointers into data. Where both visit
// the same list, it goes record by record, since some may lack one of the two.
func namedIDs(data jsontree.Value, idAt, nameAt string) (pairs []namedID) {
	list, idInRecord, isList := strings.Cut(idAt, "/*")
	if nameInRecord, isSameList := strings.CutPrefix(nameAt, list+"/*"); isList && isSameList {
		for _, record := range jsontree.FindAll(data, list+"/*") {
			pairs = append(pairs, namedIDs(record, idInRecord, nameInRecord)...)
		}
		return pairs
	}
	id, _ := jsontree.Find(data, idAt)
	name, _ := jsontree.Find(data, nameAt)
	if id == nil {
		return nil
	}
	return []namedID{{id, jsontree.Text(name)}}
}
