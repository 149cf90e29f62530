package runtime

import (
	"context"
	"math/big"
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/runtime/internal/lastread"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// A recordChange is a change of the record that its action's current read gives.
type recordChange struct {
	call     *call
	snapshot *snapshot
	whole    jsontree.Value // the read's data
	shown    jsontree.Value // the same, with its secrets hidden
	etag     string
	etagPath string // of the resource that etag is for
}

// lookAtRecord runs the action's current read.
func (c *call) lookAtRecord(ctx context.Context) (*snapshot, error) {
	current := c.op.Current
	r := &recordChange{call: c, snapshot: &snapshot{given: c.given}}
	s := r.snapshot
	s.composer = r
	read, err := c.readFor(ctx, current.Read, c.values.Args(current.Args))
	mayCreate := !current.Partial && c.op.Method != http.MethodPatch && c.op.Method != http.MethodDelete
	if types.CodeOf(err) == types.NotFound && mayCreate {
		s.missing, s.outline = true, "missing"
		return s, nil
	}
	if err != nil {
		return nil, err
	}
	s.read, r.whole = read, read.Data
	r.shown, r.etagPath = c.redactor.JSON(read.Data), read.Asked.Path
	r.etag, _ = read.Answer.Value(nil, "header:ETag")
	for _, pair := range current.Values {
		_, in := c.op.Input(pair.Name)
		s.values = append(s.values, presentValue{
			input:  pair.Name,
			value:  valueAt(read.Data, pair.Value),
			shown:  valueAt(r.shown, pair.Value),
			isText: isFreeText(current, in),
			place:  c.placeInRecord(current, read.Values, pair.Value),
		})
	}
	if replacesRecord(c.op) {
		r.findUnmapped()
	} else if err := c.markCleared(ctx, s); err != nil {
		return nil, err
	}
	if c.op.Method == http.MethodDelete { // the name is all that the review shows of it
		s.outline = r.title()
	}
	return s, nil
}

// valueAt returns the value at pointer, or the list of those that its * visits.
func valueAt(data jsontree.Value, pointer string) jsontree.Value {
	if slices.Contains(jsontree.Split(pointer), "*") {
		return append(jsontree.Array{}, jsontree.FindAll(data, pointer)...)
	}
	value, _ := jsontree.Find(data, pointer)
	return value
}

func isFreeText(current *spec.Current, in *spec.Input) bool {
	isString := in.Type == "" || in.Type == spec.String
	isChoice := in.Enum != nil || in.Choices != nil || in.Names != nil
	return isString && !in.List && !isChoice && in.Name != current.VersionInput()
}

// placeInRecord names a field of the record that read is for. The arguments that
// current fixes say how to read it, not which one it is.
func (c *call) placeInRecord(current *spec.Current, read spec.Values, pointer string) lastread.Place {
	which := slices.DeleteFunc(read.Visible(), func(input jsontree.Member) bool {
		return slices.ContainsFunc(current.Args, func(arg spec.Pair) bool {
			return arg.Name == input.Key && spec.Placeholders(arg.Value) == nil
		})
	})
	record := current.Read + string(jsontree.Encode(which))
	return lastread.Place{Site: c.spec.Site.Name, Account: c.account(), Record: record, Field: pointer}
}

func (r *recordChange) title() string {
	if pointer := r.call.op.Current.Title; pointer != "" {
		return jsontree.Text(valueAt(r.shown, pointer))
	}
	return ""
}

// complete returns the call's values with set in them, and with the present value
// of each input that must not be left out. pick chooses its whole or its shown form.
func (r *recordChange) complete(set jsontree.Object, pick func(*presentValue) jsontree.Value) (spec.Values, error) {
	op, values := r.call.op, r.call.values
	var lacking []string
	for place, in := range op.Inputs() {
		present := r.snapshot.value(in.Name)
		canFill := present != nil || op.CanFill(place, in)
		if _, isSet := set.Get(in.Name); isSet || !canFill {
			continue
		}
		isVersion := in.Name == op.Current.VersionInput()
		// A default would overwrite the present value, as leaving it out of a PUT would.
		mustFill := in.Required || in.Default != nil || isVersion || replacesRecord(op) || slices.Contains(op.Current.Carry, in.Name)
		switch {
		case spec.IsIfMatch(place, in):
			if r.etag != "" {
				set = set.With(in.Name, jsontree.String(r.etag))
			}
		case present == nil:
			if in.Required && in.Default == nil && !isVersion {
				lacking = append(lacking, in.Name)
			}
		case !mustFill && !present.mustCarry:
		case in.Name == op.Current.NextVersion:
			set = set.With(in.Name, successor(present.value))
		case present.value != nil || in.Nullable || in.Default != nil:
			set = set.With(in.Name, pick(present))
		case in.Required:
			lacking = append(lacking, in.Name)
		}
	}
	if lacking != nil {
		return values, needsInputs(op, lacking)
	}
	values.Given = set
	return values, nil
}

func needsInputs(op *spec.Operation, names []string) error {
	listed := strings.Join(names, " and ")
	return types.Errorf(types.BadRequest, "%s needs %s, for which the site has no present value", op.Name, listed).
		Fix("give %s and call again", listed)
}

// successor returns version plus 1, or version itself if it is not a number.
func successor(version jsontree.Value) jsontree.Value {
	n, isNumber := new(big.Int).SetString(jsontree.Text(version), 10)
	if !isNumber {
		return version
	}
	return jsontree.Number(n.Add(n, big.NewInt(1)).String())
}

// guard makes the site itself refuse req if the record moves before req arrives.
func (r *recordChange) guard(req *spec.Request) {
	// A weak tag, or that of another resource, would never match.
	canMatch := r.etag != "" && !strings.HasPrefix(r.etag, "W/") && r.etagPath == req.URL.Path
	if canMatch && !r.call.op.Current.IgnoreETag && req.Header.Get("If-Match") == "" {
		req.Header.Set("If-Match", r.etag)
	}
}

func (r *recordChange) request(_ context.Context, sent jsontree.Object) (*spec.Request, bool, error) {
	values, err := r.complete(sent, func(v *presentValue) jsontree.Value { return v.value })
	if err != nil {
		return nil, false, err
	}
	req, verdict, err := r.call.render(values)
	if err != nil {
		return nil, false, err
	}
	r.guard(req)
	r.carryRest(req, r.whole)
	return req, verdict.GraphQL, nil
}

func (r *recordChange) review(ctx context.Context, want wanted) (*approval.Difference, approval.Request, error) {
	values, err := r.complete(want.shown, func(v *presentValue) jsontree.Value { return v.shown })
	if err != nil {
		return nil, approval.Request{}, err
	}
	req, err := r.call.spec.Render(values)
	if err != nil {
		return nil, approval.Request{}, err
	}
	r.guard(req)
	r.carryRest(req, r.shown)
	return r.difference(ctx, want.shown, values), describeRequest(req, values), nil
}

// difference compares what the caller set with the record. values has the defaults too.
func (r *recordChange) difference(ctx context.Context, set jsontree.Object, values spec.Values) *approval.Difference {
	c := r.call
	d := &approval.Difference{Record: r.title(), Creates: r.snapshot.missing, Deletes: c.op.Method == http.MethodDelete}
	namer := c.newNamer(r.shown)
	for _, input := range values.Visible() {
		place, in := c.op.Input(input.Key)
		_, isSet := set.Get(input.Key)
		present := r.snapshot.value(input.Key)
		switch {
		case in == nil, !isSet && (present != nil || spec.IsIfMatch(place, in)): // a file, or what itda filled in
		case present != nil && in.Name == c.op.Current.VersionInput():
			if !r.startsFrom(input.Value, present) {
				d.Fields = append(d.Fields, approval.Field{Label: in.Name, New: otherVersion(input.Value, present)})
			}
		case present != nil:
			pointer, _ := c.op.Current.Pointer(in.Name)
			namer.learnBeside(in, pointer)
			after := namer.spell(ctx, in, input.Value)
			d.Fields = append(d.Fields, approval.Replacing(in.Name, namer.spell(ctx, in, present.shown), after))
		case place == spec.InPath || r.identifies(in):
			d.Keys = append(d.Keys, in.Name)
		default:
			d.Fields = append(d.Fields, approval.Field{Label: in.Name, New: namer.spell(ctx, in, input.Value)})
		}
	}
	return d
}

// identifies reports whether in says which record the current read is for.
func (r *recordChange) identifies(in *spec.Input) bool {
	return slices.ContainsFunc(r.call.op.Current.Args, func(arg spec.Pair) bool {
		return slices.Contains(spec.Placeholders(arg.Value), in.Name)
	})
}

// startsFrom reports whether the version that a caller gave fits the present one.
func (r *recordChange) startsFrom(given jsontree.Value, present *presentValue) bool {
	fitting := present.shown
	if r.call.op.Current.NextVersion != "" {
		fitting = successor(fitting)
	}
	return jsontree.Text(given) == jsontree.Text(fitting)
}

func otherVersion(given jsontree.Value, present *presentValue) string {
	return jsontree.Text(given) + ", while the record is at " + jsontree.Text(present.shown)
}
