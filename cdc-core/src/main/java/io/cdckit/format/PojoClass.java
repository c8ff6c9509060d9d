package io.cdckit.format;

import static java.lang.invoke.MethodType.methodType;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Defaults;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.primitives.Primitives;
import io.cdckit.format.FieldBinding.Target;
import io.cdckit.format.internal.JavaValues;
import io.cdckit.format.internal.JavaValues.Converter;
import io.cdckit.format.internal.JavaValues.DoesNotFit;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import io.cdckit.model.RowImage;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of a POJO or record, and how to make an instance from a row. */
final class PojoClass<T> {
    private final Class<T> type;
    private final @Nullable ZoneId zone;
    private final List<Target> targets = new ArrayList<>();
    private final ListMultimap<String, Method> methods;

    /** Takes the values of a record, or nothing for a POJO. */
    private final MethodHandle constructor;

    /** A wide class would have too many method handles for the JIT to compile each. */
    private interface Setter {
        void set(Object instance, @Nullable Object value) throws ReflectiveOperationException;
    }

    private final Setter[] setters;

    PojoClass(Class<T> type, @Nullable ZoneId zone) {
        this.type = type;
        this.zone = zone;
        methods =
                Multimaps.index(
                        List.of(type.getMethods()), method -> JavaValues.loose(method.getName()));
        List<Setter> found = new ArrayList<>();
        try {
            constructor = type.isRecord() ? recordConstructor() : pojoConstructor(found);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("Cannot make instances of " + type.getName(), e);
        }
        setters = found.toArray(Setter[]::new);
    }

    List<Target> targets() {
        return targets;
    }

    private MethodHandle recordConstructor() throws ReflectiveOperationException {
        RecordComponent[] components = type.getRecordComponents();
        Constructor<T> canonical =
                type.getDeclaredConstructor(
                        Arrays.stream(components)
                                .map(RecordComponent::getType)
                                .toArray(Class<?>[]::new));
        canonical.setAccessible(true);
        MethodHandle handle = MethodHandles.lookup().unreflectConstructor(canonical);
        for (RecordComponent component : components) {
            if (!addTarget(type.getDeclaredField(component.getName()))) {
                Object zero = Defaults.defaultValue(component.getType());
                handle = MethodHandles.insertArguments(handle, targets.size(), zero);
            }
        }
        return handle.asType(handle.type().generic()).asSpreader(Object[].class, targets.size());
    }

    private MethodHandle pojoConstructor(List<Setter> found) throws ReflectiveOperationException {

        for (Field field : PojoTypeFactory.fields(type)) {
            if (addTarget(field)) {
                Optional<Method> setter =
                        accessors(field).filter(method -> sets(method, field)).findFirst();
                field.setAccessible(true);
                found.add(
                        setter.isPresent() && setter.get().trySetAccessible()
                                ? setter.get()::invoke
                                : field::set);
            }
        }
        Constructor<T> plain = type.getConstructor();
        plain.setAccessible(true);
        return MethodHandles.lookup().unreflectConstructor(plain).asType(methodType(Object.class));
    }

    private static boolean sets(Method method, Field field) {
        return method.getName().startsWith("set")
                && Arrays.equals(method.getParameterTypes(), new Class<?>[] {field.getType()});
    }

    private Stream<Method> accessors(Field field) {
        return Stream.of("", "get", "is", "set")
                .flatMap(
                        prefix -> methods.get(JavaValues.loose(prefix + field.getName())).stream());
    }

    private static <A extends Annotation> Stream<A> annotations(
            List<AnnotatedElement> places, Class<A> kind) {
        return places.stream().map(place -> place.getAnnotation(kind)).filter(Objects::nonNull);
    }

    /** Adds the field unless it is to be ignored, and says which. */
    private boolean addTarget(Field field) {
        List<AnnotatedElement> places =
                Stream.<AnnotatedElement>concat(Stream.of(field), accessors(field)).toList();
        if (annotations(places, JsonIgnore.class).anyMatch(JsonIgnore::value)) {
            return false;
        }
        String column =
                annotations(places, JsonProperty.class)
                        .map(JsonProperty::value)
                        .filter(name -> !name.isEmpty())
                        .findFirst()
                        .orElse(field.getName());
        Stream<String> aliases =
                annotations(places, JsonAlias.class).flatMap(alias -> Stream.of(alias.value()));
        Class<?> boxed = Primitives.wrap(field.getType());
        targets.add(
                new Target(
                        field.getName(),
                        Stream.concat(Stream.of(column), aliases).toList(),
                        "%s.%s (%s)"
                                .formatted(
                                        type.getSimpleName(),
                                        field.getName(),
                                        field.getType().getSimpleName()),
                        boxed == field.getType() ? null : "Use " + boxed.getSimpleName() + ".",
                        from -> converter(from, boxed, field.getGenericType())));
        return true;
    }

    private Converter converter(ColumnType from, Class<?> to, Type generic) {
        Converter direct = JavaValues.find(from, to, zone);
        if (direct != null) {
            return direct;
        } else if (from.name() == MySqlType.JSON) {
            return JsonColumns.converter(generic);
        } else if (from.name() == MySqlType.SET
                && to == List.class
                && generic instanceof ParameterizedType list
                && list.getActualTypeArguments()[0] instanceof Class<?> element) {
            Converter label = converter(ColumnType.of(MySqlType.ENUM), element, element);
            return value ->
                    new ArrayList<>(
                            JavaValues.labels((String) value).stream()
                                    .map(label::convert)
                                    .toList());
        }
        throw new DoesNotFit(JavaValues.mismatch(from, to));
    }

    /** An instance with the row's values. */
    T create(FieldBinding[] bindings, RowImage row) {
        try {
            if (setters.length == 0 && type.isRecord()) {
                @Nullable Object[] values = new Object[bindings.length];
                for (int i = 0; i < values.length; i++) {
                    values[i] = bindings[i].read(row);
                }
                return type.cast((Object) constructor.invokeExact(values));
            }
            Object instance = (Object) constructor.invokeExact();
            for (int i = 0; i < setters.length; i++) {
                setters[i].set(instance, bindings[i].read(row));
            }
            return type.cast(instance);
        } catch (ConversionException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw ConversionException.thrownBy(
                    type.getSimpleName(),
                    row.definition().id(),
                    null,
                    e instanceof InvocationTargetException call ? call.getTargetException() : e);
        }
    }
}
