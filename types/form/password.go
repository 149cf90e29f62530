package form

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/types/page/hint"
	"github.com/itda-go/itda/types/words"
)

// NewPasswords returns the fields in which f takes the password of the account
// that it makes: one that is typed twice, or one beside a user's name. It returns
// nil if the password may be another server's, or that of whoever sends the form.
func (f *Form) NewPasswords() []*Field {
	user, _ := f.Credentials()
	fields := f.PasswordsInView()
	namesServer := func(field *Field) bool { return words.Of(field.Name, field.Label).Has(serverWords) }
	isOwn := func(field *Field) bool { return words.Of(field.Name, field.Label).Has(ownPasswordWords) }
	switch {
	case slices.ContainsFunc(f.typedFields(), namesServer), slices.ContainsFunc(fields, isOwn):
		return nil
	case len(fields) == 2 && f.repeatsPassword():
		return fields
	case len(fields) == 1 && user != nil && rankAsUser(user) >= namedUser && !slices.ContainsFunc(f.typedFields(), isAddress):
		return fields
	}
	return nil
}

// PasswordsInView returns those of f that are not hidden, nor in a dialog of their own.
func (f *Form) PasswordsInView() []*Field {
	user, _ := f.Credentials()
	isAside := func(field *Field) bool { return field.Unseen || user != nil && dialogOf(field) != dialogOf(user) }
	return slices.DeleteFunc(f.fieldsOf("password"), isAside)
}

func isAddress(field *Field) bool { return field.Type == "url" || field.called().Has(addressWords) }

// dialogOf returns the dialog that field is in, or nil.
func dialogOf(field *Field) *html.Node {
	for n := range field.Node.Ancestors() {
		if hint.Of(n).Has(hint.Popup) {
			return n
		}
	}
	return nil
}
