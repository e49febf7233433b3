package dev.hatchery.lua.value;

/** {@code json.null}, which stands for a JSON null where nil cannot. Its type is "userdata". */
public enum JsonNull {
  VALUE
}
