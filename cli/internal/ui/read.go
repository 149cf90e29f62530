package ui

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/cli/internal/console"
	"github.com/itda-go/itda/cli/internal/records"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/health"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

const (
	// inputPrefix keeps an action's inputs apart from the form's own fields.
	inputPrefix = "input."
	maxShown    = 256 << 10 // bytes of data; "Show more" leads to the rest
)

// A readView is a read's form and, once it is sent, the answer.
type readView struct {
	health.Action
	Accounts []vault.Account
	Form     url.Values
	Result   *runtime.Result
	Problem  *types.Error
}

// Name returns the action's name.
func (v readView) Name() string { return v.Action.Action }

// An inputView is one field of the form.
type inputView struct {
	health.Input
	Field, Value, Usual string
	Choices             []string
}

// Fields returns the form's fields, with what was last typed in them.
func (v readView) Fields() []inputView {
	fields := make([]inputView, len(v.Inputs))
	for i, in := range v.Inputs {
		f := inputView{Input: in, Field: inputPrefix + in.Name, Usual: jsontree.Text(in.Default)}
		f.Value = v.Form.Get(f.Field)
		for _, choice := range in.Enum {
			f.Choices = append(f.Choices, jsontree.Text(choice))
		}
		if in.Type == string(spec.Bool) && !in.List {
			f.Choices = []string{"true", "false"}
		}
		fields[i] = f
	}
	return fields
}

// Table returns the answer's records, or nil if it has none.
func (v readView) Table() *records.Table { return records.Of(v.Result.Data) }

// Text returns the answer as it is.
func (v readView) Text() string {
	if text, isText := v.Result.Data.(jsontree.String); isText {
		return string(text)
	}
	return string(console.Indent(jsontree.Encode(v.Result.Data)))
}

// readPage shows a read's form, and runs the read when that is sent.
func (s *Server) readPage(r *http.Request) (page, error) {
	ctx, name := r.Context(), r.PathValue("site")+"."+r.PathValue("action")
	site, op, err := s.Manager.Sites().Action(ctx, name)
	if err != nil {
		return page{}, err
	}
	view := readView{Action: health.Describe(site.Spec, op)}
	if view.Effect != types.Read {
		return page{}, types.Errorf(types.BadRequest, "%s changes the site, and only a read can be tried here", name).
			Fix("ask your agent for the change; it then appears under Waiting")
	}
	view.Inputs = slices.DeleteFunc(view.Inputs, func(in health.Input) bool { // the options are for agents
		return !slices.ContainsFunc(op.CallerInputs(), func(own spec.Input) bool { return own.Name == in.Name })
	})
	if view.Accounts, err = s.Manager.Health().Accounts(ctx, view.Site); err != nil {
		return page{}, err
	}
	if r.Method == http.MethodPost {
		if err := parseForm(r); err != nil {
			return page{}, err
		}
		view.Form = r.PostForm
		view.Result, err = s.Manager.Runtime().Call(ctx, runtime.Request{
			Action: name, Inputs: view.given(), MaxBytes: maxShown,
			Account: typed(r, "account"), Next: typed(r, "next"), Approval: typed(r, "approval"),
		})
		view.Problem = types.AsError(err)
	}
	return page{"read", name, inSites, view}, nil
}

// given returns the inputs that were filled in. A list has a value on each line.
func (v readView) given() map[string]any {
	inputs := map[string]any{}
	for _, f := range v.Fields() {
		value := strings.TrimSpace(f.Value)
		switch {
		case value == "":
		case f.List:
			inputs[f.Name] = strings.FieldsFunc(value, func(r rune) bool { return r == '\r' || r == '\n' })
		default:
			inputs[f.Name] = value
		}
	}
	return inputs
}
