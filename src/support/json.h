// Writes JSON. A library for it would bring in streams, whose set-up costs every compile more than writing this does.
#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

#include "support/format.h"

namespace sheen {

/// An object or a list. It is written on one line if it fits, and otherwise with a line for each item.
class JsonContainer {
public:
    bool empty() const { return items_.empty(); }
    std::string text() const;

protected:
    explicit JsonContainer(std::string_view brackets) : brackets_(brackets) {}
    void add_item(std::string item) { items_.push_back(std::move(item)); }

private:
    std::string_view brackets_;
    std::vector<std::string> items_;
};

/// Bytes that are not UTF-8 are taken for Latin-1.
std::string json_text(std::string_view string);

/// JSON has no infinity or NaN, so those are null.
std::string json_text(double number);

std::string json_text(std::integral auto number_or_truth) {
    return format_text("{}", number_or_truth);
}

inline std::string json_text(const JsonContainer& container) {
    return container.text();
}

class JsonList : public JsonContainer {
public:
    JsonList() : JsonContainer("[]") {}

    void add(const auto& value) { add_item(json_text(value)); }
};

class JsonObject : public JsonContainer {
public:
    JsonObject() : JsonContainer("{}") {}

    JsonObject& add(std::string_view key, const auto& value) {
        add_item(json_text(key) + ": " + json_text(value));
        return *this;
    }

    JsonObject& add_unless_empty(std::string_view key, const JsonContainer& container) {
        return container.empty() ? *this : add(key, container);
    }
};

}  // namespace sheen
