// Names, which may be types, and types.

#include "front/hlsl/check/conversions.h"
#include "front/hlsl/check/modifiers.h"
#include "front/hlsl/check/places.h"
#include "front/hlsl/declare/reflection.h"
#include "front/hlsl/intrinsics/intrinsics.h"
#include "front/hlsl/parse/parser.h"
#include "support/spelling.h"

namespace sheen::hlsl {
namespace {

using enum TokenKind;

constexpr uint32_t max_samples = 127;
constexpr uint32_t max_fxc_array_length = 65536;

bool holds_only_numbers(const Type* type) {
    if (const Structure* structure = structure_of(innermost(type))) {
        return structure->is_complete && !structure->members.empty() &&
               std::ranges::all_of(structure->members, holds_only_numbers, &Member::type);
    }
    return is_numeric(innermost(type));
}

bool holds_one_base(const Type* type) {
    const Structure* structure = structure_of(innermost(type));
    return structure == nullptr || std::ranges::all_of(structure->members, [&](const Member& member) {
               return holds_one_base(member.type) &&
                      base_of(first_number_in(member.type)) == base_of(first_number_in(type));
           });
}

bool can_hold(const Rules& rules, const ObjectClass& of, const Type* element) {
    const Structure* structure = structure_of(element);
    const bool is_data = !holds_resources(element) &&
                         !element->holds.has({front::Holds::Opaque, front::Holds::UnsizedArray}) &&
                         !element->is(TypeKind::Void) && !element->is(TypeKind::String);
    switch (of.kind) {
    case ObjectKind::Texture:
        return part_count(element) <= 4 && holds_only_numbers(element) && component_count(element) >= 1 &&
               (rules.texels_may_be_aggregates
                    ? holds_one_base(element)
                    : of.dim == spv::Dim::Buffer || (is_numeric(element) && !is_matrix(element)));
    case ObjectKind::ConstantBuffer:
        return is_data && structure != nullptr && structure->is_complete;
    case ObjectKind::Pointer:
        return is_data;
    default:
        return is_data && (structure == nullptr || structure->is_complete);
    }
}

}  // namespace

Name Parser::parse_name() {
    if (at_name() && tokens_.peek(1).kind != ColonColon && tokens_.peek(1).kind != Less) {
        const front::Token& token = tokens_.advance();
        Name name{.symbol = token.symbol, .loc = token.loc};
        resolve_name(name);
        return name;
    }
    return parse_qualified_name();
}

Name Parser::parse_qualified_name() {
    const Scope* qualifier = tokens_.accept(ColonColon) ? names_.global_scope() : nullptr;
    while (true) {
        Name name{.loc = tokens_.loc(), .qualifier = qualifier};
        if (qualifier == nullptr && at(Keyword::Decltype)) {
            name.type = parse_decltype();
        } else {
            accept(Keyword::Template);
            name.symbol = at(Keyword::Operator) ? parse_declared_name() : expect_name();
            resolve_name(name);
        }

        // In `int ::f()` the colons begin another name.
        const bool is_plain_type = name.entity == nullptr && name.type.type != nullptr && name.symbol;
        if (!tokens_.at(ColonColon) || half_closed_ != 0 || is_plain_type) {
            return name;
        }
        if ((qualifier = scope_named(name)) == nullptr) {
            tokens_.fail();
            return {.loc = name.loc, .type = {tree_.types.error()}};
        }
        tokens_.advance();
    }
}

/// What the `::` after a name looks into. Null after an error.
Scope* Parser::scope_named(const Name& name) {
    tree_.loc = name.loc;
    if (name.entity != nullptr && name.entity->kind == Entity::Kind::Namespace) {
        return name.entity->inner;
    }
    if (name.type.type == nullptr) {
        if (name.entity == nullptr) {
            report_undeclared(name);
        } else {
            unit_.error("'{}' is not a struct, an enum or a namespace", unit_.text(name.symbol));
        }
        return nullptr;
    }

    const Type* type = templates_.complete(name.type.type);
    Scope* scope = type->is_extended ? extension_of(type)->scope : nullptr;
    if (scope == nullptr && !type->is_error()) {
        unit_.error("'{}' has no members", name_of(type));
    }
    return scope;
}

void Parser::resolve_name(Name& name) {
    name.entity = name.qualifier != nullptr ? names_.find_in(name.qualifier, name.symbol) : names_.find(name.symbol);
    if (name.entity == nullptr) {
        name.type = parse_built_in_type(name);
        return;
    }

    if (tokens_.at(Less) && name.entity->is_callable()) {
        name.arguments = parse_template_arguments();
    } else if (Template* pattern = tokens_.at(Less) ? name.entity->named_template() : nullptr) {
        const TemplateArguments arguments = parse_template_arguments();
        tree_.loc = name.loc;
        name.entity = tokens_.has_failed() ? name.entity : templates_.instantiate(*pattern, arguments);
    }
    name.type = name.entity->type;
}

/// As in C++, a name gives the type that it was declared with, and any other place gives a reference.
TypeSpec Parser::parse_decltype() {
    const front::TokenStream::Nesting nesting(tokens_, 2);
    const front::Override unevaluated(unit_.is_unevaluated, true);
    tokens_.advance();
    tokens_.expect(LeftParen);
    Expr* value = parse_expression();
    const bool is_name = value == last_named_.first && !outline_.is(tokens_.position() - 1, RightParen);
    tokens_.expect(RightParen);

    TypeSpec spec{is_numeric(value->type) ? settle(unit_, value)->type : value->type};
    if (is_name) {
        spec.modifiers = last_named_.second;
    } else if (is_assignable(unit_, value)) {
        spec.modifiers = Modifier::Reference;
    } else if (root_variable(value) != nullptr) {
        spec.modifiers = qualifiers;
    }
    return spec;
}

TypeSpec Parser::parse_built_in_type(Name& name) {
    const std::string_view text = unit_.text(name.symbol);
    if (name.qualifier == unit_.vulkan_namespace) {
        const std::string qualified = format_text("vk::{}", text);
        if (unit_.rules.has_direct3d_interface) {
            refuse(format_text("'{}' in a shader for Direct3D", qualified));
            return {};
        }
        if (const ObjectClass* of = find_vulkan_class(text)) {
            return parse_object_type(*of);
        }
        if (find_intrinsic(qualified) == nullptr && find_built_in_value(unit_, qualified) == nullptr) {
            refuse(format_text("'{}'", qualified));
        } else if (tokens_.at(Less)) {
            name.arguments = parse_template_arguments();
        }
        return {};
    }
    if (name.qualifier != nullptr && name.qualifier != names_.global_scope()) {
        return {};
    }
    const Word word = words_[name.symbol];
    if (word.generic) {
        return parse_generic_type(*word.generic);
    }
    if (word.object_class != nullptr) {
        return parse_object_type(*word.object_class);
    }
    return {word.type != nullptr || unit_.rules.has_fxc_words ? word.type : built_in_struct(text)};
}

TemplateArguments Parser::parse_arguments_of_built_in_type() {
    if (!tokens_.at(Less)) {
        return {};
    }
    const Modifiers first = outline_.word(tokens_.position() + 1).modifiers;
    lacks_in_fxc(tokens_.peek(1).kind == Greater, "empty lists");
    lacks_in_fxc(tokens_.peek(2).kind == LeftBracket, "arrays between angle brackets");
    TemplateArguments arguments = parse_template_arguments();
    if (!arguments.empty() && arguments[0].type.type != nullptr) {
        check_modifiers(unit_, Declared::Element, first, arguments[0].type.type);
    }
    return arguments;
}

TypeSpec Parser::parse_generic_type(Shape shape) {
    const bool is_vector = shape == Shape::Vector;
    Numeric numeric{Base::Float, shape, is_vector ? 1U : 4U, 4};
    const TemplateArguments arguments = parse_arguments_of_built_in_type();
    const size_t most = is_vector ? 2 : 3;
    if (arguments.empty()) {
        return {unit_.types.numeric(numeric)};
    }

    const Type* element = arguments[0].type.type;
    if (element == nullptr || !is_numeric(element) || numeric_of(element).shape != Shape::Scalar ||
        arguments.size() > most || (arguments.size() < most && unit_.rules.generic_types_need_all_sizes)) {
        return {element != nullptr && element->is_error()
                    ? element
                    : unit_
                          .error("'{}' takes a scalar type and {}", is_vector ? "vector" : "matrix",
                                 is_vector ? "a size" : "two sizes")
                          ->type};
    }
    numeric.base = base_of(element);
    for (size_t index = 1; index < arguments.size(); ++index) {
        (index + 1 == most ? numeric.columns : numeric.rows) = size_in(arguments[index].value, 4);
    }
    return {unit_.types.numeric(numeric)};
}

TypeSpec Parser::parse_object_type(const ObjectClass& of) {
    const TemplateArguments arguments = parse_arguments_of_built_in_type();
    const TypeSpec element = arguments.empty() ? TypeSpec() : arguments[0].type;
    const bool has_samples = of.traits.has(ObjectTrait::Multisampled);
    lacks_in_fxc(of.kind == ObjectKind::Texture && arguments.empty() && (of.is_writable() || has_samples),
                 "default for the type of such a texture's texels");
    lacks_in_fxc(arguments.size() > 1 && !has_samples && of.kind != ObjectKind::Patch, "second argument for this type");
    lacks_in_fxc(of.kind == ObjectKind::StructuredBuffer && element.type != nullptr &&
                     structure_of(element.type) != nullptr && component_count(element.type) == 0,
                 "buffers of empty structs");
    const Expr* number = nullptr;
    if (!arguments.empty()) {
        number = of.kind == ObjectKind::RayQuery ? arguments[0].value : arguments.back().value;
    }
    Object object{&of, element.type != nullptr ? templates_.complete(element.type) : nullptr};

    const bool takes_type = of.kind != ObjectKind::Sampler && of.kind != ObjectKind::ByteBuffer &&
                            of.kind != ObjectKind::AccelerationStructure && of.kind != ObjectKind::RayQuery;
    if (of.kind == ObjectKind::Texture && arguments.empty()) {
        object.element = unit_.types.vector(Base::Float, 4);
    }
    if (object.element != nullptr && object.element->is_error()) {
        return {object.element};
    }
    if (of.kind == ObjectKind::Texture && object.element != nullptr && is_resource(object.element) &&
        unit_.rules.texels_are_checked_on_use) {
        return {tree_.types.string()};  // As for the objects of effects, one may be declared and no more.
    }
    const bool is_too_much_for_fxc = takes_type && object.element != nullptr && unit_.rules.texels_fit_one_register &&
                                     of.kind == ObjectKind::Texture &&
                                     (is_array(object.element) || (object.element->holds.has(front::Holds::Wide) &&
                                                                   component_count(object.element) > 2));
    if (is_too_much_for_fxc || takes_type != (object.element != nullptr) ||
        (takes_type && !can_hold(unit_.rules, of, object.element))) {
        return {(object.element != nullptr ? unit_.error("'{}' cannot hold '{}'", of.name, name_of(object.element))
                                           : unit_.error("'{}' needs the type of what it holds", of.name))
                    ->type};
    }

    if (of.kind == ObjectKind::Patch) {
        return {unit_.types.array(object.element, size_in(number, max_control_points)),
                static_cast<Modifier>(of.detail)};
    }
    if (of.kind == ObjectKind::RayQuery && number != nullptr) {
        object.count = static_cast<uint32_t>(tree_.integer_value(number).value_or(0));
    } else if (of.kind == ObjectKind::Pointer) {
        // A struct may still be being defined, so its own alignment cannot be asked for.
        constexpr uint32_t struct_alignment = 8;
        if (number != nullptr) {
            object.count = size_in(number, UINT16_MAX);
        } else if (structure_of(innermost(object.element)) != nullptr) {
            object.count = struct_alignment;
        } else {
            object.count = tree_.lowered_types.layouts.extent_of(object.element, {front::Packing::Natural}).alignment;
        }
    } else if (of.kind == ObjectKind::Texture && unit_.rules.has_direct3d_interface) {
        if (element.modifiers.has(normalisations)) {
            object.normalised = element.modifiers.has(Modifier::Unorm) ? Normalised::Unsigned : Normalised::Signed;
        }
        if (of.traits.has(ObjectTrait::Multisampled) && number != nullptr && tree_.integer_value(number) != 0) {
            object.count = size_in(number, max_samples);
        }
    } else if (of.kind == ObjectKind::StructuredBuffer && is_matrix(innermost(object.element))) {
        object.row_major = element.modifiers.has(matrix_orders) && unit_.rules.buffer_elements_state_their_order
                               ? element.modifiers.has(Modifier::RowMajor)
                               : is_row_major_here() && unit_.rules.buffer_elements_follow_default_order;
    }
    return {unit_.types.object(object), {}, spelling_for_reflection(unit_, of, arguments)};
}

/// Null if there is none of that name.
const Type* Parser::built_in_struct(std::string_view name) {
    const bool is_ray = name == "RayDesc";
    if (!is_ray && name != "BuiltInTriangleIntersectionAttributes") {
        return nullptr;
    }
    if (const auto known = std::ranges::find(built_in_structs_, name, &ExtendedType::name);
        known != built_in_structs_.end()) {
        return *known;
    }

    ExtendedType* type = unit_.add_struct(name, {}, names_.global_scope());
    const Excursion inside(*this, tokens_.position(), names_.view_from(type->scope));
    const auto add = [&](std::string_view member, uint32_t count) {
        add_member(*type,
                   {.name = unit_.context.symbols.intern(member), .type = unit_.types.vector(Base::Float, count)}, 0);
    };
    if (is_ray) {
        add("Origin", 3);
        add("TMin", 1);
        add("Direction", 3);
        add("TMax", 1);
    } else {
        add("barycentrics", 2);
    }
    front::Types::complete(*type);
    type->structure->is_complete = true;
    return built_in_structs_.emplace_back(type);
}

bool Parser::at_modifier() {
    const Keyword keyword = word_at().keyword;
    if (keyword != Keyword::ContextualModifier) {
        return keyword == Keyword::Modifier;
    }
    const Entity* entity = names_.find(tokens_.peek().symbol);
    return tokens_.peek(1).kind == Identifier &&
           (entity == nullptr || entity->kind != Entity::Kind::Type || !unit_.rules.type_names_hide_modifiers);
}

/// Attributes among them are added to `attributes`.
Modifiers Parser::parse_modifiers(Attributes& attributes) {
    Modifiers modifiers;
    while (true) {
        if (tokens_.at(LeftBracket) || at_layout_qualifiers()) {
            lacks_in_fxc(!modifiers.empty(), "attributes after a modifier");
            SmallVector<Attribute, 4> all(attributes);
            all.append(parse_attributes());
            attributes = tree_.arena.copy(all);
        } else if (at_modifier()) {
            if (modifiers.has(word_at().modifiers) && unit_.rules.modifiers_must_suit) {
                unit_.error_at(tokens_.loc(), "'{}' is given twice", spelling_of_one(word_at().modifiers & modifiers));
            }
            modifiers |= word_at().modifiers;
            tokens_.advance();
        } else {
            return modifiers;
        }
    }
}

TypeSpec Parser::parse_specifiers(Attributes& attributes) {
    Modifiers modifiers = parse_modifiers(attributes);
    tree_.loc = tokens_.loc();
    TypeSpec spec = try_type();
    if (spec.type == nullptr) {
        if (at(Keyword::Unsupported)) {
            refuse(format_text("'{}'", unit_.text(tokens_.peek().symbol)));
        } else if (const Name name = at_name() ? parse_name() : Name();
                   name.symbol && name.entity == nullptr && !tokens_.has_failed()) {
            report_undeclared(name);
            tokens_.fail();
        }
        tokens_.fail_expecting("a type");
        return {tree_.types.error()};
    }
    while (word_at().keyword == Keyword::Modifier) {
        lacks_in_fxc(true, "modifiers after a type");
        modifiers |= words_[tokens_.advance().symbol].modifiers;
    }

    const bool is_sound = !spec.type->is_error();
    if (is_sound && modifiers.has(matrix_orders) && !is_matrix(spec.type)) {
        unit_.error("only a matrix can be row_major or column_major, not '{}'", name_of(spec.type));
    }
    if (is_sound && modifiers.has(normalisations) && !(is_numeric(spec.type) && is_float(base_of(spec.type)))) {
        unit_.error("only floats can be unorm or snorm, not '{}'", name_of(spec.type));
    }
    if (modifiers.has(matrix_orders) && spec.modifiers.has(Modifier::ImpliedOrder) &&
        !unit_.rules.modifiers_must_suit) {
        spec.modifiers = spec.modifiers.without(matrix_orders | Modifier::ImpliedOrder);
    }
    spec.modifiers |= spec.modifiers.has(Modifier::Reference) ? modifiers.without(Modifier::Const) : modifiers;
    if (spec.modifiers.has_all(matrix_orders)) {
        unit_.error("a matrix cannot be both row_major and column_major");
    }
    if (spec.modifiers.has(Modifier::NoInterpolation) &&
        spec.modifiers.has({Modifier::Centroid, Modifier::Sample, Modifier::NoPerspective, Modifier::Linear})) {
        unit_.error("'nointerpolation' cannot go with a kind of interpolation");
    }
    return spec;
}

/// Null, having read nothing, if no type is next.
TypeSpec Parser::try_type() {
    const front::TokenStream::Nesting nesting(tokens_);
    const bool is_promised = accept(Keyword::Typename);
    switch (word_at().keyword) {
    case Keyword::Struct:
        return {parse_struct()};
    case Keyword::Enum:
        return {parse_enum()};
    case Keyword::Void:
        tokens_.advance();
        return {tree_.types.void_type()};
    case Keyword::Auto:
        tokens_.advance();
        return {unit_.types.scalar(Base::Int), Modifier::Auto};
    case Keyword::Unsigned: {
        tokens_.advance();
        const Entity* alias = at_name() && unit_.rules.has_fxc_grammar ? names_.find(tokens_.peek().symbol) : nullptr;
        const bool names_type =
            word_at().type != nullptr || word_at().generic || (alias != nullptr && alias->type.type != nullptr);
        lacks_in_fxc(!names_type, "'unsigned' by itself");
        const Type* type = names_type ? try_type().type : unit_.types.scalar(Base::Int);
        if (type == nullptr || type->is_error()) {
            return {tree_.types.error()};
        }
        if (!is_numeric(type) || !ir::is_integer(type->scalar) ||
            (unit_.rules.has_fxc_grammar && base_of(type) != Base::Int)) {
            return {unit_.error("'{}' cannot be unsigned", name_of(type))->type};
        }
        return {unit_.types.numeric(
            numeric_of(type).with(base_for(ir::integer_scalar(ir::bit_width(type->scalar), false))))};
    }
    default:
        break;
    }

    if (!at_name() && !tokens_.at(ColonColon) && !at(Keyword::Decltype)) {
        return {};
    }
    const size_t start = tokens_.position();
    const Name name = parse_name();
    if (name.type.type != nullptr || tokens_.has_failed()) {
        return name.type;
    }
    if (is_promised) {
        return {(name.entity == nullptr ? report_undeclared(name)
                                        : unit_.error_at(name.loc, "'{}' is not a type", unit_.text(name.symbol)))
                    ->type};
    }
    go_back_to(start);
    return {};
}

/// A type as a cast or an argument spells it. Null, having read nothing, if none is next.
TypeSpec Parser::try_type_name() {
    Attributes none;
    const TypeSpec spec = word_at().keyword == Keyword::Modifier ? parse_specifiers(none) : try_type();
    if (spec.type == nullptr) {
        return spec;
    }
    check_modifiers(unit_, Declared::Type, spec.modifiers, spec.type);
    return finish_type_name(spec);
}

/// Reads what may follow the name: `const`, and dimensions.
TypeSpec Parser::finish_type_name(TypeSpec spec) {
    while (word_at().keyword == Keyword::Modifier) {
        spec.modifiers |= words_[tokens_.advance().symbol].modifiers;
    }
    if (tokens_.at(LeftBracket) && spec.modifiers.has(Modifier::Reference)) {
        spec.type = unit_.error("there can be no array of references")->type;
    }
    spec.type = parse_dimensions(spec.type);
    return spec;
}

/// What a typedef or an alias of `spec` stands for. It keeps the order that a pragma gives its matrix here.
TypeSpec Parser::as_alias(TypeSpec spec, Attributes attributes) {
    if (is_matrix(innermost(spec.type)) && !spec.modifiers.has(matrix_orders) && !matrix_order_here().empty()) {
        spec.modifiers |= matrix_order_here() | Modifier::ImpliedOrder;
    }
    if (const ExtendedType* type = extension_of(spec.type); type != nullptr && !attributes.empty()) {
        type->requirements = attributes.data();
        type->requirement_count = attributes.size();
    }
    return spec;
}

const Type* Parser::parse_dimensions(const Type* element) {
    SmallVector<uint32_t, 4> sizes;
    while (tokens_.at(LeftBracket) && tokens_.peek(1).kind != LeftBracket) {
        tree_.loc = tokens_.advance().loc;
        sizes.push_back(tokens_.at(RightBracket) ? 0 : size_in(parse_expression(), INT32_MAX));
        tokens_.expect(RightBracket);
    }
    uint64_t length = 1;
    for (; !sizes.empty(); sizes.pop_back()) {
        element = templates_.complete(element);
        if (element->is_error()) {
            return element;
        }
        if (element->depth >= front::Types::max_depth) {
            return unit_.error("types are nested more than {} deep", front::Types::max_depth)->type;
        }
        if (element->is_unsized_array() || element->is(TypeKind::Void)) {
            return unit_.error("there can be no array of '{}'", name_of(element))->type;
        }
        element = unit_.types.array(element, sizes.back());
        length = std::min<uint64_t>(length * sizes.back(), UINT32_MAX);
    }
    if (length > max_fxc_array_length && unit_.rules.has_fxc_grammar && !is_resource(innermost(element))) {
        unit_.error("before shader model 6, an array has at most {} elements", max_fxc_array_length);
    }
    return element;
}

/// FXC takes any scalar for a size.
uint32_t Parser::size_in(const Expr* size, uint32_t most) {
    if (size != nullptr && size->is_error()) {
        return 1;
    }
    if (size != nullptr && is_numeric(size->type) && component_count(size->type) == 1 &&
        (unit_.rules.sizes_may_be_floats || !is_float(base_of(size->type)))) {
        const Expr* number = convert(unit_, tree_.copy(size), Base::Int64);
        if (const int64_t count = tree_.is_known(number) ? *tree_.integer_value(number) : 0;
            count >= 1 && count <= most) {
            return static_cast<uint32_t>(count);
        }
    }
    unit_.error("a size must be a constant integer from 1 to {}", most);
    return 1;
}

Expr* Parser::report_undeclared(const Name& name, bool is_called) {
    const std::string_view text = unit_.text(name.symbol);
    if (name.qualifier != nullptr && name.qualifier->type != nullptr) {
        tree_.loc = name.loc;
        return report_missing_member(unit_, name.qualifier->type, name.symbol);
    }

    if (is_in_state_block_ && !is_called) {
        return tree_.i32(0);  // The effect's framework may know it.
    }

    // No argument of a template could declare the name, unless it is a function of an argument's namespace.
    const Reporter::Serving serving(unit_.reporter, unit_.reporter.demand(), !is_called);
    if (is_unsupported(text)) {
        return unit_.refuse_at(name.loc, "'{}' is not supported", text);
    }
    if (initialised_.declarator != nullptr && name.symbol == initialised_.declarator->name) {
        Expr* local = initialised_local();
        return local != nullptr ? local
                                : unit_.refuse_at(name.loc, "using '{}' in its own initialiser is not supported", text);
    }
    if (text.find("16_t") != std::string_view::npos && !unit_.options.has_16_bit_types) {
        return unit_.error_at(name.loc, "'{}' needs -enable-16bit-types", text);
    }
    SpellingGuess guess(text);
    const auto consider = [&](Symbol known) {
        if (known != name.symbol) {
            guess.consider(unit_.text(known));
        }
    };
    if (name.qualifier != nullptr && !unit_.reporter.is_in_trial()) {
        names_.for_each_name_in(name.qualifier, consider);
    } else if (!unit_.reporter.is_in_trial()) {
        names_.for_each_name(consider);
    }
    return unit_.error_at(name.loc, "'{}' is not declared{}", text, guess.hint());
}

}  // namespace sheen::hlsl
