package io.cdckit.format;

import io.cdckit.model.internal.ModelTypes;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.BasicTypeInfo;
import org.apache.flink.api.common.typeinfo.LocalTimeTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInfoFactory;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;
import org.apache.flink.api.java.typeutils.PojoTypeInfo;
import org.apache.flink.api.java.typeutils.TypeExtractionUtils;
import org.apache.flink.api.java.typeutils.TypeExtractor;
import org.jspecify.annotations.Nullable;

/**
 * Describes a POJO or record to Flink so that no field goes through Kryo, as a {@code
 * LocalDateTime}, {@code Duration} or {@code UUID} otherwise would. A format's records get this by
 * themselves. For the same after a {@code map}, or in state, annotate the class:
 *
 * <pre>{@code
 * @TypeInfo(PojoTypeFactory.class)
 * public record Order(long id, LocalDateTime createTime) {}
 * }</pre>
 */
public final class PojoTypeFactory extends TypeInfoFactory<Object> {

    /** For Flink. */
    public PojoTypeFactory() {}

    /** The type information of a POJO or record, for {@code returns} or a state descriptor. */
    @SuppressWarnings("unchecked")
    public static <T> TypeInformation<T> of(Class<T> type) {
        return (TypeInformation<T>) describe(type, Map.of(), List.of());
    }

    @SuppressWarnings("unchecked")
    static <T> TypeInformation<TypedChange<T>> changesOf(Class<T> type) {
        return (TypeInformation<TypedChange<T>>)
                pojo(TypedChange.class, Map.of("T", of(type)), List.of());
    }

    @Override
    @SuppressWarnings("unchecked")
    public TypeInformation<Object> createTypeInfo(
            Type type, Map<String, TypeInformation<?>> parameters) {
        Map<String, TypeInformation<?>> bound = new HashMap<>();
        parameters.forEach(
                (name, info) -> {
                    if (info != null) {
                        bound.put(
                                name,
                                info instanceof PojoTypeInfo ? of(info.getTypeClass()) : info);
                    }
                });
        return (TypeInformation<Object>)
                pojo(TypeExtractionUtils.typeToClass(type), bound, List.of());
    }

    /** The fields that Flink stores, and that a format binds. */
    static List<Field> fields(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
                    fields.add(field);
                }
            }
        }
        return fields;
    }

    private static TypeInformation<?> describe(
            Type type, Map<String, TypeInformation<?>> bound, List<Field> path) {
        if (type instanceof TypeVariable<?> variable && bound.containsKey(variable.getName())) {
            return bound.get(variable.getName());
        }
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            if (generic.getRawType() == List.class) {
                return Types.LIST(describe(arguments[0], bound, path));
            } else if (generic.getRawType() == Map.class) {
                return Types.MAP(
                        describe(arguments[0], bound, path), describe(arguments[1], bound, path));
            }
        }
        TypeInformation<?> info = type instanceof Class<?> plain ? describe(plain, path) : null;
        if (info == null) {
            throw refusal(
                    type,
                    path,
                    "Use a List, a Map, a java.time class, or a POJO or record of such fields.");
        }
        return info;
    }

    private static @Nullable TypeInformation<?> describe(Class<?> type, List<Field> path) {
        TypeInfo annotation = type.getAnnotation(TypeInfo.class);
        if (ModelTypes.covers(type)) {
            return ModelTypes.of(type);
        } else if (LocalTimeTypeInfo.getInfoFor(type) != null) {
            return LocalTimeTypeInfo.getInfoFor(type);
        } else if (BasicTypeInfo.getInfoFor(type) != null
                || type.isArray()
                || type.isEnum()
                || type.getName().startsWith("java.")
                || (annotation != null && annotation.value() != PojoTypeFactory.class)) {
            TypeInformation<?> info = TypeExtractor.createTypeInfo(type);
            return info instanceof GenericTypeInfo ? null : info;
        }
        return pojo(type, Map.of(), path);
    }

    private static TypeInformation<?> pojo(
            Class<?> type, Map<String, TypeInformation<?>> bound, List<Field> path) {
        if (!Modifier.isPublic(type.getModifiers()) || !(type.isRecord() || canBeMade(type))) {
            throw refusal(
                    type,
                    path,
                    "Make it a public record, or a public class, static if it is nested, with a"
                            + " public constructor that takes no arguments.");
        }
        Map<String, TypeInformation<?>> types = new HashMap<>();
        for (Field field : fields(type)) {
            if (path.contains(field)) {
                throw refusal(type, path, "It contains itself.");
            }
            List<Field> deeper = new ArrayList<>(path);
            deeper.add(field);
            types.put(
                    field.getName(),
                    field.isAnnotationPresent(TypeInfo.class)
                            ? TypeExtractor.getTypeInfoFactory(field)
                                    .createTypeInfo(field.getGenericType(), Map.of())
                            : describe(field.getGenericType(), bound, deeper));
        }
        return Types.POJO(type, types);
    }

    private static boolean canBeMade(Class<?> type) {
        return !Modifier.isAbstract(type.getModifiers())
                && List.of(type.getConstructors()).stream()
                        .anyMatch(constructor -> constructor.getParameterCount() == 0);
    }

    private static IllegalArgumentException refusal(Type type, List<Field> path, String fix) {
        String place = "";
        if (!path.isEmpty()) {
            Field field = path.get(path.size() - 1);
            place = " in " + field.getDeclaringClass().getSimpleName() + "." + field.getName();
        }
        return new IllegalArgumentException(
                "Flink cannot serialize %s%s without Kryo. %s"
                        .formatted(type.getTypeName(), place, fix));
    }
}
