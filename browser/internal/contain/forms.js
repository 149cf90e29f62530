// The page as it stands, with what its controls now hold written into their markup.
// It works on a copy in a document of its own, which loads and runs nothing.
(() => {
	const copy = document.implementation.createHTMLDocument().importNode(document.documentElement, true);
	const controls = "input, textarea, option, form";
	const copies = copy.querySelectorAll(controls);
	document.querySelectorAll(controls).forEach((live, i) => {
		const e = copies[i];
		if (live.localName == "form") { // the markup leaves here as UTF-8, whatever the site reads
			if (!e.hasAttribute("accept-charset")) e.setAttribute("accept-charset", document.characterSet);
		} else if (live.localName == "textarea") {
			e.textContent = "\n" + live.value; // a parser drops the first line break
		} else if (live.localName == "option") {
			e.toggleAttribute("selected", live.selected);
		} else if (live.type == "checkbox" || live.type == "radio") {
			e.toggleAttribute("checked", live.checked);
		} else if (live.type != "file" && live.value != live.defaultValue) {
			e.setAttribute("value", live.value);
		}
	});
	return copy;
})()
