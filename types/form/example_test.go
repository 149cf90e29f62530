package form_test

import (
	"fmt"
	"log"
	"net/url"

	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
)

// What is not given goes as the page has it, and a choice can be named by its label.
func ExampleForm_Fill() {
	address, _ := url.Parse("https://example.com/assets/21")
	p, err := page.Parse(address, "text/html", []byte(`<form method=post>
		<input name=name value=Kite> <input type=checkbox name=insured checked>
		<select name=status><option value=1 selected>In use<option value=2>In repair</select>
		<button name=preview>Preview</button> <button name=save>Save</button></form>`))
	if err != nil {
		log.Fatal(err)
	}
	filled, err := form.All(p)[0].Fill(jsontree.Object{{Key: "status", Value: jsontree.String("In repair")}})
	if err != nil {
		log.Fatal(err)
	}
	submission, err := filled.Submit(filled.MainButton())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %s\n%s\n", submission.Method, submission.URL, submission.Request().Body)
	// Output:
	// POST https://example.com/assets/21
	// name=Kite&insured=on&status=2&save=
}
