package tscapi

// This file knows the kinds of nodes, and where each has its name.

// A kind is the compiler's SyntaxKind. A new one would shift the number of sourceFile, which decodeTree checks.
type kind int

const (
	nodeList             kind = -1
	numericLiteral       kind = 8
	stringLiteral        kind = 10
	plainTemplate        kind = 14
	identifier           kind = 79
	privateIdentifier    kind = 80
	importKeyword        kind = 101
	superKeyword         kind = 107
	thisKeyword          kind = 109
	computedPropertyName kind = 168
	typeParameter        kind = 169
	parameter            kind = 170
	decorator            kind = 171
	propertySignature    kind = 172
	propertyDeclaration  kind = 173
	methodSignature      kind = 174
	methodDeclaration    kind = 175
	constructor          kind = 177
	getAccessor          kind = 178
	setAccessor          kind = 179
	callSignature        kind = 180
	constructSignature   kind = 181
	indexSignature       kind = 182
	functionType         kind = 185
	constructorType      kind = 186
	objectBindingPattern kind = 207
	bindingElement       kind = 209
	arrayLiteral         kind = 210
	objectLiteral        kind = 211
	propertyAccess       kind = 212
	elementAccess        kind = 213
	callExpression       kind = 214
	newExpression        kind = 215
	taggedTemplate       kind = 216
	parenthesized        kind = 218
	functionExpression   kind = 219
	arrowFunction        kind = 220
	binaryExpression     kind = 227
	conditional          kind = 228
	classExpression      kind = 232
	returnStatement      kind = 254
	variableDeclaration  kind = 261
	functionDeclaration  kind = 263
	classDeclaration     kind = 264
	interfaceDeclaration kind = 265
	typeAlias            kind = 266
	enumDeclaration      kind = 267
	moduleDeclaration    kind = 268
	umdExport            kind = 271
	importEquals         kind = 272
	importDeclaration    kind = 273
	importClause         kind = 274
	namespaceImport      kind = 275
	importSpecifier      kind = 277
	exportAssignment     kind = 278
	exportDeclaration    kind = 279
	namespaceExport      kind = 281
	exportSpecifier      kind = 282
	moduleReference      kind = 284
	jsxSelfClosing       kind = 286
	jsxOpening           kind = 287
	jsxAttribute         kind = 292
	jsxAttributes        kind = 293
	propertyAssignment   kind = 303
	shorthandAssignment  kind = 304
	spreadAssignment     kind = 305
	enumMember           kind = 306
	sourceFile           kind = 307
	jsDocSignature       kind = 318
	jsDocTypeAlias       kind = 345
)

// nameSlots says which child of a declaration is its name.
var nameSlots = map[kind]int{
	variableDeclaration: 0, enumMember: 0, importClause: 0, namespaceImport: 0, namespaceExport: 0, jsxAttribute: 0,

	typeParameter: 1, propertySignature: 1, propertyDeclaration: 1, methodSignature: 1, getAccessor: 1, setAccessor: 1,
	classExpression: 1, classDeclaration: 1, interfaceDeclaration: 1, typeAlias: 1, jsDocTypeAlias: 1,
	enumDeclaration: 1, moduleDeclaration: 1, umdExport: 1, importEquals: 1, importSpecifier: 1, exportSpecifier: 1,
	propertyAssignment: 1, shorthandAssignment: 1,

	parameter: 2, methodDeclaration: 2, bindingElement: 2, functionExpression: 2, functionDeclaration: 2,
	propertyAccess: 2, elementAccess: 2,
}

// The slots of some other children.
const (
	restSlot         = 0 // of a binding element
	propertyNameSlot = 1 // of a binding element
	leftSlot         = 1 // of a binary expression
	rightSlot        = 4
	exportedSlot     = 2 // of an export assignment
	argumentsSlot    = 3 // of a call
)

func (k kind) isFunction() bool {
	switch k {
	case methodSignature, methodDeclaration, constructor, getAccessor, setAccessor, callSignature, constructSignature,
		indexSignature, functionType, constructorType, functionExpression, arrowFunction, functionDeclaration,
		jsDocSignature:
		return true
	}
	return false
}

// The slots of the type that a function is declared to return, and of a call's type arguments.
var (
	resultTypeSlots = map[kind]int{
		arrowFunction: 3, functionExpression: 5, functionDeclaration: 5, methodDeclaration: 6,
	}
	typeArgumentSlots = map[kind]int{callExpression: 2, newExpression: 1, jsxOpening: 1, jsxSelfClosing: 1}
)

func (n node) hasResultType() bool    { return n.childAmong(resultTypeSlots).exists() }
func (n node) hasTypeArguments() bool { return n.childAmong(typeArgumentSlots).exists() }

// ownName returns the name that a node has as a child.
func (n node) ownName() node { return n.childAmong(nameSlots) }

// childAmong returns the child in the slot that a table gives for the node's kind.
func (n node) childAmong(slots map[kind]int) node {
	if slot, ok := slots[n.kind()]; ok {
		return n.child(slot)
	}
	return n.tree.at(0)
}

// declaredName returns the name that a declaration gives, or else the whole of it.
func (n node) declaredName() node {
	name := n.ownName()
	switch {
	case name.exists():
	case n.is(binaryExpression): // a.b = c
		name = n.child(leftSlot).ownName()
	case n.is(callExpression): // Object.defineProperty(a, "b", c)
		name = n.child(argumentsSlot).firstChild().next()
	case n.is(exportAssignment) && n.child(exportedSlot).is(identifier):
		name = n.child(exportedSlot)
	case n.is(functionExpression, arrowFunction, classExpression):
		name = n.assignedName()
	}
	if !name.exists() {
		return n
	}
	return name
}

// assignedName returns the name of what an expression is the value of.
func (n node) assignedName() node {
	switch holder := n.parent(); {
	case holder.is(propertyAssignment, bindingElement),
		holder.is(variableDeclaration) && holder.ownName().is(identifier):
		return holder.ownName()
	case holder.is(binaryExpression) && holder.child(rightSlot) == n:
		left := holder.child(leftSlot)
		if left.is(identifier) {
			return left
		}
		return left.ownName()
	}
	return n.tree.at(0)
}

// call returns the call, or what is like one, whose callee ends in a name.
func (n node) call() node {
	for n.parent().is(propertyAccess) && n.parent().ownName() == n {
		n = n.parent()
	}
	call := n.parent()
	if call.is(callExpression, newExpression, taggedTemplate, decorator, jsxOpening, jsxSelfClosing) &&
		call.firstChild() == n {
		return call
	}
	return n.tree.at(0)
}

// literal returns the object literal, or the attributes of a tag, in which a name is a key.
func (n node) literal() node {
	if n.parent().is(computedPropertyName) && !n.is(identifier) {
		n = n.parent()
	}
	if element := n.parent(); element.ownName() == n && element.parent().is(objectLiteral, jsxAttributes) {
		return element.parent()
	}
	return n.tree.at(0)
}

// pattern returns the object pattern in which a name takes a member.
func (n node) pattern() node {
	element := n.parent()
	key := element.child(propertyNameSlot)
	if !key.exists() {
		key = element.ownName()
	}
	isMember := element.is(bindingElement) && key == n && !element.child(restSlot).exists()
	if isMember && element.parent().is(objectBindingPattern) {
		return element.parent()
	}
	return n.tree.at(0)
}

// isPlainFunction reports whether to call what a declaration of this kind declares can only run that declaration.
func (k kind) isPlainFunction() bool {
	return k == functionDeclaration || k == methodDeclaration || k == methodSignature
}

// isSpecifier reports whether a string stands where the compiler takes it for a module.
func (n node) isSpecifier() bool {
	holder := n.parent()
	if holder.is(callExpression) {
		callee := holder.firstChild()
		return holder.child(argumentsSlot).firstChild() == n && (callee.is(importKeyword) || callee.word() == "require")
	}
	return holder.is(importDeclaration, exportDeclaration, moduleReference)
}
